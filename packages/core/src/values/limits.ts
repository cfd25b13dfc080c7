// docs/values.md states these limits.
import { SocketyError } from '../errors.js';

const KiB = 1024;
const MiB = 1024 * KiB;

export const MAX_DEPTH = 1000;
export const MAX_BIGINT_SIZE: number = 128 * KiB;
/** V8 keeps a longer array as a hash table. */
export const MAX_ARRAY_LENGTH: number = 2 ** 25;
/** V8 hashes a string of this length by its length alone, so many such keys take quadratic time. */
export const LONG_KEY_SIZE: number = 16 * KiB;
export const MAX_LONG_KEYS = 256;

const MAX_MEMORY = 512 * MiB;

/** What one value may cost its reader. */
export interface Budget {
  readonly depth: number;
  /** Bytes of heap, as `Scanner` estimates them. */
  readonly memory: number;
  readonly errors: number;
  /** In the units of `patternCost`. */
  readonly patterns: number;
}

export const valueBudget = { depth: MAX_DEPTH, memory: MAX_MEMORY, errors: 20_000, patterns: 256 * KiB };

export const credentialsBudget: Budget = { depth: 32, memory: 256 * KiB, errors: 0, patterns: 0 };

/** Lets one value take at most half of a heap of that many bytes. Only the platform can tell its size. */
export function fitValuesToHeap(heapSize: number): void {
  valueBudget.memory = Math.min(MAX_MEMORY, Math.floor(heapSize / 2));
}

/** What it costs to construct a RegExp. The engine builds each set of Unicode characters as it parses. */
export function patternCost(source: string, flags: string): number {
  const count = (part: RegExp): number => source.match(part)?.length ?? 0;
  let cost = 16 + source.length;
  if (/[uv]/.test(flags)) cost += 256 * count(flags.includes('v') ? /\\[pws]/gi : /\\p/gi);
  if (flags.includes('v')) cost += 24 * KiB * count(/\\p\{(?:RGI_|Basic_Emoji|Emoji_Keycap)/g);
  return cost;
}

export function exceeded(what: string): SocketyError {
  return new SocketyError('LIMIT_EXCEEDED', `The value ${what}`);
}

export function malformed(why: string, cause?: unknown): SocketyError {
  return new SocketyError('BAD_PAYLOAD', `The payload is not MessagePack: ${why}`, { cause });
}
