import { buffer } from 'node:stream/consumers';
import { InexactNumber, parseJson } from '../http/json.js';
import { messageOf, UsageError } from './failure.js';
import { nameOfInput, readInput } from './input.js';

/** The value of a JSON argument: the text itself, `@file`, or `-` for stdin. */
export async function readJson(argument: string, stop: AbortSignal): Promise<unknown> {
  if (argument !== '-' && !argument.startsWith('@'))
    return parse(argument, 'The argument, which has no @ to make it a file,');
  const path = argument.replace(/^@/, '');
  const source = `The input from ${nameOfInput(path)}`;
  return parse(decode(await buffer(readInput(path, stop)), source), source);
}

function decode(bytes: Buffer, source: string): string {
  try {
    // This also drops a byte-order mark.
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new UsageError(`${source} is not UTF-8: save it in that encoding`);
  }
}

function parse(text: string, source: string): unknown {
  if (text.trim() === '') throw new UsageError(`${source} is empty: to call with no input, leave it out`);
  try {
    return parseJson(text);
  } catch (error) {
    if (error instanceof InexactNumber) throw new UsageError(`${source} ${error.message}`);
    throw new UsageError(`${source} is not JSON: ${messageOf(error).replace(/\s+/g, ' ')}`);
  }
}
