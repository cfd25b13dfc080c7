import { randomFillSync } from 'node:crypto';

/** Node 18 has no global `crypto`. A browser gets web-entropy.ts in place of this file. */
export function fillRandom(words: Int32Array): void {
  randomFillSync(words);
}
