import { buffer } from 'node:stream/consumers';
import { messageOf, UsageError } from './failure.js';
import { nameOfInput, readInput } from './input.js';

/** JavaScript itself writes whole numbers in full up to here. Larger ones are measurements rather than ids. */
const LARGEST_ID = 1e21;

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
    return JSON.parse(text, (key, value: unknown) => {
      if (typeof value !== 'number' || isExact(value)) return value;
      const where = key === '' ? '' : ` at "${key}"`;
      throw new UsageError(`${source} has a number${where} that is too large to keep its digits: put it in quotes`);
    });
  } catch (error) {
    if (error instanceof UsageError) throw error;
    throw new UsageError(`${source} is not JSON: ${messageOf(error).replace(/\s+/g, ' ')}`);
  }
}

function isExact(value: number): boolean {
  const size = Math.abs(value);
  return size <= Number.MAX_SAFE_INTEGER || (size >= LARGEST_ID && Number.isFinite(size));
}

/** JSON for anything that MessagePack can hold. */
export function toJson(value: unknown, indent?: number): string {
  return JSON.stringify(value ?? null, replace, indent);
}

function replace(this: Record<string, unknown>, key: string, value: unknown): unknown {
  // `value` has been through `toJSON`, which turns a Buffer into a list of numbers.
  const original = this[key];
  if (original instanceof Uint8Array) return Buffer.from(original).toString('base64');
  if (value instanceof ArrayBuffer) return Buffer.from(value).toString('base64');
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Set) return [...value];
  if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array);
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === 'number' && !Number.isFinite(value)) return String(value);
  return value instanceof RegExp || value instanceof Error ? String(value) : value;
}
