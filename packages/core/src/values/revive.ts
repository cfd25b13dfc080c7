// Builds the values that travel as an array of their parts.
import { malformed } from './limits.js';

const ERROR_TYPES = new Map<unknown, ErrorConstructor>(
  [Error, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError].map((type) => [type.name, type]),
);

/** What a gap in an array is read as, until the array is complete. */
export const GAP: unique symbol = Symbol('gap');

export function reviveGaps(elements: unknown[]): unknown[] {
  for (let i = 0; i < elements.length; i++) if (elements[i] === GAP) delete elements[i];
  return elements;
}

export function reviveMap(keysAndValues: readonly unknown[]): Map<unknown, unknown> {
  const map = new Map<unknown, unknown>();
  for (let i = 0; i < keysAndValues.length; i += 2) map.set(keysAndValues[i], keysAndValues[i + 1]);
  return map;
}

/** As in `JSON.parse`, the key `__proto__` makes a property like any other. */
export function reviveObject(keysAndValues: readonly unknown[]): object {
  return Object.fromEntries(reviveMap(keysAndValues));
}

export function reviveError([name, message, cause, errors, own]: readonly unknown[]): Error {
  // Released peers send whatever these held, and turning an object into text can take any time.
  const text = typeof message === 'object' || message === undefined ? '' : String(message);
  const options = cause === undefined ? undefined : { cause };
  const isAggregate = name === 'AggregateError' || Array.isArray(errors);
  const error = isAggregate
    ? new AggregateError([], text, options)
    : new (ERROR_TYPES.get(name) ?? Error)(text, options);
  if (isAggregate && errors !== undefined) define(error, 'errors', errors, false);
  if (typeof name === 'string' && name !== error.name) define(error, 'name', name, false);
  if (own === undefined) return error;
  if (own === null || Object.getPrototypeOf(own) !== Object.prototype)
    throw malformed("an Error's properties are not an object");
  for (const [key, value] of Object.entries(own))
    define(error, key, key === 'cause' ? cause : key === 'errors' && isAggregate ? errors : value, true);
  return error;
}

function define(object: object, key: string, value: unknown, enumerable: boolean): void {
  Object.defineProperty(object, key, { value, enumerable, writable: true, configurable: true });
}
