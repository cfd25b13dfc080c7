const SLOT_BITS = 13;
const LONGEST_CACHED = 64;
const WORDS = LONGEST_CACHED / 4;

// A connection repeats a few action names, and making a string costs more than all the rest of a head.
const cache: ({ readonly name: string; readonly size: number; readonly words: Int32Array } | null)[] = new Array(
  2 ** SLOT_BITS,
).fill(null);
const words = new Int32Array(WORDS);

/** Decodes an action name, and gives the same string again for a short name seen lately. */
export function readAction(bytes: Buffer, view: DataView, start: number, end: number): string {
  const size = end - start;
  if (size > LONGEST_CACHED) return bytes.toString('utf8', start, end);
  const count = (size + 3) >> 2;
  let hash = size;
  for (let i = 0; i < count; i++) {
    // The last word ends with the name, and drops the bytes that it shares with what is before it.
    const overlap = Math.max(4 * i + 4 - size, 0);
    const word = view.getInt32(start + 4 * i - overlap, true) >> (8 * overlap);
    words[i] = word;
    hash = Math.imul(hash ^ word, 0x9e3779b1);
  }
  const slot = hash >>> (32 - SLOT_BITS);
  const known = cache[slot];
  if (known !== null && known.size === size) {
    let same = 0;
    while (same < count && known.words[same] === words[same]) same++;
    if (same === count) return known.name;
  }
  const name = bytes.toString('utf8', start, end);
  cache[slot] = { name, size, words: words.slice(0, count) };
  return name;
}
