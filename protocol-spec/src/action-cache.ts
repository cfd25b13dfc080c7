const SLOTS = 8192;
const LONGEST_CACHED = 96;

// A connection repeats a few action names, and making a string costs more than all the rest of a head.
const cache: string[] = new Array(SLOTS).fill('');

/** Decodes an action name, and gives the same string again for a short ASCII name seen lately. */
export function readAction(bytes: Buffer, start: number, end: number): string {
  if (end - start > LONGEST_CACHED) return bytes.toString('utf8', start, end);
  let hash = 0;
  let allBits = 0;
  for (let at = start; at < end; at++) {
    hash = (Math.imul(hash, 31) + bytes[at]) | 0;
    allBits |= bytes[at];
  }
  if (allBits > 0x7f) return bytes.toString('utf8', start, end);
  const slot = hash & (SLOTS - 1);
  if (!spells(cache[slot], bytes, start, end)) cache[slot] = bytes.toString('latin1', start, end);
  return cache[slot];
}

function spells(text: string, bytes: Buffer, start: number, end: number): boolean {
  if (text.length !== end - start) return false;
  for (let i = 0; i < text.length; i++) if (text.charCodeAt(i) !== bytes[start + i]) return false;
  return true;
}
