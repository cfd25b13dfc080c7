// JSON as the gateway and the command read and write it.

/** JavaScript itself writes whole numbers in full up to here. Larger ones are measurements rather than ids. */
const LARGEST_ID = 1e21;
/** Only text with many digits in a row, or an exponent, needs the reviver, which is slow. */
const LARGE_NUMBER = /\d{15}|\d[eE]\+?\d+\s*(?:[,\]}]|$)/;

/** @internal Its message goes on from the name of the text: "The body has a number...". */
export class InexactNumber extends Error {}

/** @internal Like `JSON.parse`, but it throws rather than change the digits of an id. */
export function parseJson(text: string): unknown {
  return LARGE_NUMBER.test(text) ? JSON.parse(text, checkExact) : JSON.parse(text);
}

function checkExact(key: string, value: unknown): unknown {
  if (typeof value !== 'number') return value;
  const size = Math.abs(value);
  if (size <= Number.MAX_SAFE_INTEGER || (size >= LARGEST_ID && Number.isFinite(size))) return value;
  const where = key === '' ? '' : ` at "${key}"`;
  throw new InexactNumber(`has a number${where} that is too large to keep its digits: put it in quotes`);
}

/** @internal JSON for anything that MessagePack can hold. */
export function toJson(value: unknown, indent?: number): string {
  return JSON.stringify(value ?? null, replace, indent);
}

function replace(this: Record<string, unknown>, key: string, value: unknown): unknown {
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value !== 'object') return value;
  // `value` has been through `toJSON`, which turns a Buffer into a list of numbers.
  const original = this[key];
  if (original instanceof Uint8Array) return Buffer.from(original).toString('base64');
  if (value instanceof ArrayBuffer) return Buffer.from(value).toString('base64');
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Set) return [...value];
  if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array);
  return value instanceof RegExp || value instanceof Error ? String(value) : value;
}
