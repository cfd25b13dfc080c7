import type { Message } from '../connection/message.js';
import { isOwnAnswer, misuse, RemoteError, type SocketyError } from '../errors.js';
import { andThen, ignore, isPromiseLike } from '../support/deferred.js';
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

/** The error with the details that its schema returns; a promise of it only if the schema is asynchronous. */
function withCheckedDetails({ errors }: Method, error: SocketyError): unknown {
  const schema = error instanceof RemoteError ? errors.get(error.code) : undefined;
  if (schema === undefined) return error;
  const details = schema && validate(schema, (error as RemoteError).details, `The details of ${error.code}`);
  // The program may throw the same error again, and its error steps may ask for its class.
  return andThen(details, (value) =>
    Object.create(error, { details: { value: schema ? value : undefined, enumerable: true } }),
  );
}

function checkAtOnce(method: Method, error: SocketyError): SocketyError {
  const checked = withCheckedDetails(method, error);
  if (!isPromiseLike(checked)) return checked as SocketyError;
  checked.then(undefined, ignore);
  throw misuse(`The schema of ${error.code} is asynchronous, and fail() cannot wait for it: throw the error instead`);
}

async function throwChecked(method: Method, message: Message, error: unknown): Promise<never> {
  // What is thrown reaches `fail()` in the end, and a schema that transforms must not run twice.
  message.screen = undefined;
  throw isOwnAnswer(error) ? await withCheckedDetails(method, error) : error;
}

/** @internal Lets a declared error, thrown or given to `fail()`, carry only what the schema of its details returns. */
export function declaringErrors(method: Method, run: Run): Run {
  if (method.errors.size === 0) return run;
  const screen = (error: SocketyError): SocketyError => checkAtOnce(method, error);
  return (input, context) => {
    const { message } = context;
    const onError = (error: unknown): Promise<never> => throwChecked(method, message, error);
    message.screen = screen;
    try {
      const result = run(input, context);
      return isPromiseLike(result) ? result.then(undefined, onError) : result;
    } catch (error) {
      return onError(error);
    }
  };
}
