import { FastReply, MAX_FAST_REPLY } from '@sockety/protocol-spec';
import { type ErrorCode, misuse, quote, RemoteError, SocketyError } from '../errors.js';

const REFUSALS: ReadonlyMap<number, [ErrorCode, string]> = new Map([
  [FastReply.Reject, ['REJECTED', 'was rejected']],
  [FastReply.NotImplemented, ['NOT_IMPLEMENTED', 'matches no action of the peer']],
  [FastReply.Unauthorized, ['UNAUTHORIZED', 'is not authorized']],
  [FastReply.BadRequest, ['BAD_REQUEST', 'was refused as a bad request']],
  [FastReply.InternalError, ['INTERNAL_ERROR', 'failed with an internal error']],
]);

const BAD_REQUESTS: readonly string[] = ['BAD_PAYLOAD', 'BAD_FILE_NAME', 'LIMIT_EXCEEDED'];

/** @internal Whether it is one of the codes from 1 to 5. */
export const isRefusal = (value: unknown): boolean => REFUSALS.has(value as number);

/** The error that a fast reply stands for, to a caller of `action` who expected a response. */
export function fastReplyError(code: number, action: string): SocketyError {
  const [errorCode, what] = REFUSALS.get(code) ?? ['REJECTED', `was answered with the fast reply ${code}`];
  return new SocketyError(errorCode, `The call to ${quote(action)} ${what}`);
}

/** @internal To a caller who expected a result, Accept stands for none, and any other code for an error. */
export function checkAccepted(code: number, action: string): undefined {
  if (code !== FastReply.Accept) throw fastReplyError(code, action);
}

/** @internal What ends a subscription, which would otherwise hold up a graceful close for ever. */
export function topicClosing(): SocketyError {
  return new SocketyError('CONNECTION_CLOSED', 'The subscription has ended: its connection is closing');
}

/** @internal The fast reply that stands for an error, toward a base peer. */
export function nearestCode(error: SocketyError): FastReply {
  for (const [code, [errorCode]] of REFUSALS) if (errorCode === error.code) return code;
  if (BAD_REQUESTS.includes(error.code)) return FastReply.BadRequest;
  return error instanceof RemoteError ? FastReply.Reject : FastReply.InternalError;
}

/** @internal */
export function checkCode(code: number): number {
  if (Number.isInteger(code) && code >= 0 && code <= MAX_FAST_REPLY) return code;
  throw misuse(
    `A fast reply is a whole number from 0 to ${MAX_FAST_REPLY}, not ${String(code)}; for more, use respond()`,
  );
}
