import { createReadStream } from 'node:fs';
import { addAbortSignal } from 'node:stream';
import { messageOf, UsageError } from './failure.js';

/** The bytes of a file, or of stdin for `-`. */
export async function* readInput(path: string, stop: AbortSignal): AsyncGenerator<Buffer> {
  try {
    yield* addAbortSignal(stop, path === '-' ? process.stdin : createReadStream(path));
  } catch (error) {
    throw new UsageError(`Cannot read ${nameOfInput(path)}: ${messageOf(error)}`);
  }
}

export function nameOfInput(path: string): string {
  return path === '-' ? 'stdin' : path;
}
