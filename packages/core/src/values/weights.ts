// What values take on V8's heap, closely enough to refuse a payload before it is built.

/** In bytes. */
export const Weight = {
  Slot: 8,
  Number: 16,
  StandIn: 16,
  String: 24,
  BigInt: 24,
  Array: 48,
  Object: 56,
  /** Of a Set, a Map, or an object that is a hash table. */
  Entry: 56,
  Date: 112,
  /** A key that needs a string and a hidden class of its own. */
  NewKey: 192,
  Collection: 192,
  Binary: 256,
  Error: 1024,
} as const;

/** An object that is given more keys than this one by one becomes a hash table. */
const MAX_FAST_KEYS = 16;
/** So may any object, once there are about this many different lists of keys. */
const MAX_FAST_LAYOUTS = 1024;
const MAX_TRACKED_LAYOUTS = 65_536;

/** The lists of keys within one value, by their hashes. Objects with the same list share its memory. */
export class Layouts {
  private readonly seen = new Set<number>();

  /** What the keys of one more object take. */
  weigh(hash: number, keys: number): number {
    const { seen } = this;
    if (!seen.has(hash)) {
      if (seen.size < MAX_TRACKED_LAYOUTS) seen.add(hash);
      return keys * Weight.NewKey;
    }
    if (keys > MAX_FAST_KEYS) return keys * Weight.Entry;
    return seen.size > MAX_FAST_LAYOUTS ? 2 * Weight.Entry : 0;
  }
}

/** V8 gives an object a slot for every index below its highest, while no gap is wider than this. */
const MAX_INDEX_GAP = 1024;
/** Past this many slots it checks that most are used. */
const MAX_UNCHECKED_SLOTS = 5000;

/** What an object's integer keys take at least, given one of them and how many it has had so far. */
export function weightOfIndexes(index: number, count: number): number {
  const slots = index < count * MAX_INDEX_GAP ? Math.min(index, MAX_UNCHECKED_SLOTS) : 0;
  return Weight.Collection + 12 * slots + Weight.Entry * count;
}

/** The integer that a key spells, or -1. */
export function indexIn(bytes: Uint8Array, at: number, length: number): number {
  if (length === 0 || length > 10) return -1;
  let index = 0;
  for (let i = at; i < at + length; i++) {
    const digit = bytes[i] - 0x30;
    if (digit < 0 || digit > 9) return -1;
    index = index * 10 + digit;
  }
  return index;
}

const PROTO = Buffer.from('__proto__');

export function isProto(bytes: Uint8Array, at: number, length: number): boolean {
  if (length !== PROTO.length) return false;
  for (let i = 0; i < length; i++) if (bytes[at + i] !== PROTO[i]) return false;
  return true;
}

/** Unknown to peers, who could otherwise make new keys pass for known ones. */
const SEED = (Math.random() * 2 ** 30) | 0;

/** Adds a key to the hash of the keys before it. */
export function hashBytes(before: number, bytes: Uint8Array, at: number, length: number): number {
  let hash = before ^ SEED;
  for (let i = at; i < at + length; i++) hash = Math.imul(hash ^ (hash >>> 15) ^ bytes[i], 0x2c1b3c6d);
  return hash >> 1;
}
