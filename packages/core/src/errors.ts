import { brand } from './support/brand.js';

/** The stable codes of `SocketyError`. docs/guarantees.md says when each occurs. */
export type ErrorCode =
  | 'TIMEOUT'
  | 'CANCELLED'
  | 'CONNECTION_FAILED'
  | 'CONNECTION_CLOSED'
  | 'PROTOCOL_ERROR'
  | 'LIMIT_EXCEEDED'
  | 'UNAUTHORIZED'
  | 'UNSUPPORTED'
  | 'UNAVAILABLE'
  | 'ABORTED'
  | 'DISCARDED'
  | 'SOURCE_FAILED'
  | 'BAD_PAYLOAD'
  | 'BAD_FILE_NAME'
  | 'FILE_EXISTS'
  | 'SAVE_FAILED'
  | 'MISUSE'
  | 'REJECTED'
  | 'NOT_IMPLEMENTED'
  | 'BAD_REQUEST'
  | 'INTERNAL_ERROR';

export interface SocketyErrorOptions {
  readonly cause?: unknown;
  /** Defaults to true, the safe assumption. */
  readonly maybeHandled?: boolean | undefined;
}

/** Every failure of the library. */
export class SocketyError extends Error {
  /** One of `ErrorCode`, or in a `RemoteError` whatever the application chose. */
  readonly code: ErrorCode | (string & Record<never, never>);
  /** False only if the peer is known never to have handled the request, which is then safe to send again. */
  readonly maybeHandled: boolean;

  constructor(code: ErrorCode, message: string, { cause, maybeHandled = true }: SocketyErrorOptions = {}) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    this.maybeHandled = maybeHandled;
  }
}

/** An error meant for the caller. Thrown in a handler, it arrives with its code, message and details. */
export class RemoteError<Details = unknown> extends SocketyError {
  declare readonly details: Details | undefined;

  constructor(code: string, message: string, details?: Details) {
    super(code as ErrorCode, message);
    if (message === undefined)
      throw misuse("A RemoteError needs a code and a message: new RemoteError('NOT_FOUND', 'No such user')");
    if (details !== undefined) this.details = details;
  }
}

SocketyError.prototype.name = 'SocketyError';
RemoteError.prototype.name = 'RemoteError';
brand(SocketyError, 'SocketyError');
brand(RemoteError, 'RemoteError');

const RECEIVED = Symbol.for('sockety.received');

/** @internal */
export function markReceived<Failure extends Error>(error: Failure): Failure {
  return Object.defineProperty(error, RECEIVED, { value: true });
}

/** @internal Whether it is a peer that raised it. */
export function wasReceived(error: unknown): boolean {
  return error instanceof SocketyError && RECEIVED in error;
}

/** @internal Whether this program made it for its caller. What another service told this one is not for that caller. */
export function isOwnAnswer(error: unknown): error is RemoteError {
  return error instanceof RemoteError && !wasReceived(error);
}

/** @internal */
export function misuse(message: string, cause?: unknown): SocketyError {
  return new SocketyError('MISUSE', message, { cause, maybeHandled: false });
}

/** @internal */
export function connectionFailed(why: string, cause?: unknown): SocketyError {
  const message = `The connection could not be made: ${why}`;
  return new SocketyError('CONNECTION_FAILED', message, { cause, maybeHandled: false });
}

/** @internal Node's own method of that name would call it, and here it would wait for ever. */
export function refuseCallback(given: readonly unknown[], method: string, instead: string): void {
  if (given.some((value) => typeof value === 'function')) throw misuse(`${method}() takes no callback: ${instead}`);
}

/** @internal Other arguments pass, since `close` may be a signal's listener. */
export function checkCloseArguments(given: readonly unknown[]): void {
  refuseCallback(given, 'close', 'await it');
  if (typeof given[0] === 'number' || given[0]?.constructor === Object)
    throw misuse('close() takes no options: its time limit is the option closeTimeout');
}

const unhandledTwins = new WeakMap<SocketyError, SocketyError>();

/** @internal The same failure, for a request that never reached a handler. Thousands may share it. */
export function unhandled(error: SocketyError): SocketyError {
  if (!error.maybeHandled || error instanceof RemoteError) return error;
  const { code, message, cause } = error;
  const twin =
    unhandledTwins.get(error) ?? new SocketyError(code as ErrorCode, message, { cause, maybeHandled: false });
  unhandledTwins.set(error, twin);
  return twin;
}

/** @internal Someone's text, for a message: escaped, and cut short if it is long. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 200 ? `${text.slice(0, 200)}...` : text);
}

/** @internal A wrong argument, for a message. */
export function show(value: unknown): string {
  if (typeof value === 'string') return `'${quote(value).slice(1, -1)}'`;
  if (typeof value === 'function') return 'a function';
  return typeof value === 'object' && value !== null
    ? `an instance of ${value.constructor?.name ?? 'Object'}`
    : String(value);
}

/** @internal */
export function describe(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
