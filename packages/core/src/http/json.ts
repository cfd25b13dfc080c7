// JSON as the gateway and the command read and write it.

/** JavaScript itself writes whole numbers in full up to here. Larger ones are measurements rather than ids. */
const LARGEST_ID = 1e21;
/** Only text with many digits in a row, or an exponent, needs the reviver, which is slow. */
const LARGE_NUMBER = /\d{15}|\d[eE]\+?\d+\s*(?:[,\]}]|$)/;
/** Digits in full from `LARGEST_ID` up, which are those of an id after all. */
const LONG_INTEGER = /(?<![\d.])\d{22,}(?![\d.eE])/;

/** @internal Its message goes on from the name of the text: "The body has a number...". */
export class InexactNumber extends Error {}

function inexact(key = ''): InexactNumber {
  const where = key === '' ? '' : ` at ${JSON.stringify(key)}`;
  return new InexactNumber(`has a number${where} that is too large to keep its digits: put it in quotes`);
}

/** @internal Like `JSON.parse`, but it throws rather than change the digits of an id. */
export function parseJson(text: string): unknown {
  if (!LARGE_NUMBER.test(text)) return JSON.parse(text);
  const value: unknown = JSON.parse(text, checkExact);
  if (LONG_INTEGER.test(text) && LONG_INTEGER.test(withoutStrings(text))) throw inexact();
  return value;
}

function withoutStrings(json: string): string {
  return json.replace(/\\./g, '').replace(/"[^"]*"/g, '""');
}

function checkExact(key: string, value: unknown): unknown {
  if (typeof value !== 'number') return value;
  const size = Math.abs(value);
  if (size <= Number.MAX_SAFE_INTEGER || (size >= LARGEST_ID && Number.isFinite(size))) return value;
  throw inexact(key);
}

/** @internal For a value that another parser made. Its text is gone, so any number that large may have lost digits. */
export function refuseRounded(parsed: unknown): void {
  const pending: object[] = [{ '': parsed }];
  for (let holder = pending.pop(); holder !== undefined; holder = pending.pop()) {
    for (const [key, value] of Object.entries(holder)) {
      if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) throw inexact(key);
      if (typeof value === 'object' && value !== null) pending.push(value);
    }
  }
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
  if (value instanceof DataView)
    return Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString('base64');
  if (value instanceof Map) return fromMap(value);
  if (value instanceof Set) return [...value];
  if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array);
  return value instanceof RegExp || value instanceof Error ? String(value) : value;
}

/** An object if each key has a name of its own, as 4 beside '4' has not, and otherwise a list of pairs. */
function fromMap(map: ReadonlyMap<unknown, unknown>): object {
  const pairs = [...map];
  if (!pairs.every(([key]) => ['string', 'number', 'bigint'].includes(typeof key))) return pairs;
  const object = Object.fromEntries(pairs);
  return Object.keys(object).length === pairs.length ? object : pairs;
}
