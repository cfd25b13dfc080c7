import { isOwnAnswer, misuse, RemoteError } from '../errors.js';
import { isPromiseLike } from '../support/deferred.js';
import { Method, type MethodKind } from './method.js';
import type { Run } from './rpc-handler.js';
import { type Schema, validate } from './schema.js';

/** The type of the details for each code that a method declares. */
export type DetailsOf<M> =
  M extends Method<MethodKind, unknown, unknown, unknown, { readonly errors: infer Errors }>
    ? {
        [Code in keyof Errors]: Errors[Code] extends Schema<unknown, infer Details> ? Details : NoDetails<Errors[Code]>;
      }
    : Record<string, unknown>;

type NoDetails<Declared> = Declared extends null ? undefined : unknown;

type CodeOf<M> = keyof DetailsOf<M> & string;

interface DeclaredError<Code extends string, Details> extends RemoteError<Details> {
  readonly code: Code;
  readonly details: Details;
}

/** The errors that a method declares, as a union that `code` narrows. */
export type MethodError<M, Code extends CodeOf<M> = CodeOf<M>> = {
  [Each in Code]: DeclaredError<Each, DetailsOf<M>[Each]>;
}[Code];

/** Whether the error is one that the method declares, and has that code, if one is given. */
export function isMethodError<M extends Method, Code extends CodeOf<M> = CodeOf<M>>(
  method: M,
  error: unknown,
  code?: Code,
): error is MethodError<M, Code> {
  if (!(method instanceof Method))
    throw misuse('isMethodError() takes a method, as in Users.methods.get, then the error');
  return error instanceof RemoteError && method.errors.has(error.code) && (code === undefined || code === error.code);
}

async function throwChecked({ errors }: Method, error: unknown): Promise<never> {
  if (!isOwnAnswer(error)) throw error;
  const schema = errors.get(error.code);
  if (schema === undefined) throw error;
  const details = schema === null ? undefined : await validate(schema, error.details, `The details of ${error.code}`);
  // The program may throw the same error again, and its error steps may ask for its class.
  throw Object.create(error, { details: { value: details, enumerable: true } });
}

/** @internal Lets a declared error carry only what the schema of its details returns. */
export function declaringErrors(method: Method, run: Run): Run {
  if (method.errors.size === 0) return run;
  const onError = (error: unknown): Promise<never> => throwChecked(method, error);
  return (input, context) => {
    try {
      const result = run(input, context);
      return isPromiseLike(result) ? result.then(undefined, onError) : result;
    } catch (error) {
      return onError(error);
    }
  };
}
