import { RemoteError, SocketyError } from '../index.js';

/** A failure as the HTTP client is told it. It has a `cause` if there is more to it, which only the operator may see. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly details?: unknown,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

const STATUSES: ReadonlyMap<string, number> = new Map([
  ['BAD_REQUEST', 400],
  ['UNAUTHORIZED', 401],
  ['REJECTED', 403],
  ['FORBIDDEN', 403],
  ['NOT_FOUND', 404],
  ['CONFLICT', 409],
  ['LIMIT_EXCEEDED', 413],
  ['RATE_LIMITED', 429],
  ['INTERNAL_ERROR', 500],
  ['NOT_IMPLEMENTED', 501],
  ['UNAVAILABLE', 503],
  ['TIMEOUT', 504],
]);

/** For a `RemoteError` with a code of the application's own. */
const UNPROCESSABLE = 422;

export function tooLarge(limit: number): HttpError {
  return new HttpError(413, 'LIMIT_EXCEEDED', `The body exceeds the limit of ${limit} bytes`);
}

export function toHttpError(error: unknown): HttpError {
  if (error instanceof HttpError) return error;
  const hide = (status: number, code: string, message: string): HttpError =>
    new HttpError(status, code, message, undefined, { cause: error });
  if (!(error instanceof SocketyError)) return hide(500, 'INTERNAL_ERROR', 'The gateway failed');
  if (error.cause instanceof HttpError) return error.cause;

  const { code, message, maybeHandled } = error;
  const status = STATUSES.get(code);
  if (error instanceof RemoteError) return new HttpError(status ?? UNPROCESSABLE, code, message, error.details);
  // The text of these may name the upstream's address.
  if (code === 'TIMEOUT') return hide(504, code, 'The upstream did not answer in time');
  if (code === 'UNAVAILABLE' || !maybeHandled) return hide(503, 'UNAVAILABLE', 'The upstream is unavailable');
  return status === undefined ? hide(502, code, 'The upstream failed') : new HttpError(status, code, message);
}
