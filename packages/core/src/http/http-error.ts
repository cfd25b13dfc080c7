import type { OutgoingHttpHeaders } from 'node:http';
import { RemoteError, SocketyError } from '../index.js';

interface Extras extends ErrorOptions {
  readonly details?: unknown;
  readonly headers?: OutgoingHttpHeaders;
}

/** A failure as the HTTP client is told it. It has a `cause` if there is more to it, which only the operator may see. */
export class HttpError extends Error {
  readonly details: unknown;
  readonly headers: OutgoingHttpHeaders | undefined;

  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    extras: Extras = {},
  ) {
    super(message, extras);
    this.details = extras.details;
    this.headers = extras.headers;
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

export function badRequest(message: string): HttpError {
  return new HttpError(400, 'BAD_REQUEST', message);
}

/** The gateway is at one of its own limits. */
export function busy(limit: string): HttpError {
  const cause = new SocketyError('LIMIT_EXCEEDED', `The gateway is at its limit: ${limit}`, { maybeHandled: false });
  return new HttpError(503, 'UNAVAILABLE', 'The gateway is busy', { cause, headers: { 'retry-after': '1' } });
}

/** An answer of the upstream, which is meant for its caller. */
export function refusal({ code, message, details }: SocketyError & { readonly details?: unknown }): HttpError {
  return new HttpError(STATUSES.get(code) ?? UNPROCESSABLE, code, message, { details });
}

/** The text of any other error may name the upstream's address, so the client gets fixed words. */
export function toHttpError(error: unknown): HttpError {
  if (error instanceof HttpError) return error;
  if (error instanceof RemoteError) return refusal(error);
  const hide = (status: number, code: string, message: string): HttpError =>
    new HttpError(status, code, message, { cause: error });
  if (!(error instanceof SocketyError) || error.code === 'MISUSE')
    return hide(500, 'INTERNAL_ERROR', 'The gateway failed');
  if (error.cause instanceof HttpError) return error.cause;

  const { code, maybeHandled } = error;
  if (code === 'TIMEOUT') return hide(504, code, 'The upstream did not answer in time');
  if (code === 'UNAVAILABLE' || !maybeHandled) return hide(503, 'UNAVAILABLE', 'The upstream is unavailable');
  if (code === 'BAD_PAYLOAD' || code === 'LIMIT_EXCEEDED') {
    const why = code === 'BAD_PAYLOAD' ? 'cannot be turned' : 'is too large to be turned';
    return hide(502, code, `The reply ${why} into JSON. For a payload's bytes, send Accept: application/octet-stream`);
  }
  const status = STATUSES.get(code);
  return status === undefined ? hide(502, code, 'The upstream failed') : hide(status, code, 'The upstream refused');
}
