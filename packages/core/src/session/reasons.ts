import { EMPTY, extensionSize, MAX_EXTENSION_SIZE, type Reason } from '@sockety/protocol-spec';
import { describe, type ErrorCode, markReceived, misuse, RemoteError, SocketyError } from '../errors.js';
import type { Dialect } from '../values/index.js';
import { pack, unpack } from '../values/index.js';

/** Leaves room for the id or the count that goes with a reason. */
const MAX_REASON_SIZE = MAX_EXTENSION_SIZE - 16;

const QUOTE = 'The peer says: ';

/** What the peer is told of an error: never its cause or its stack. Throws if the error cannot be sent. */
export function toReason(error: SocketyError, dialect: Dialect = 'plain'): Reason {
  const application = error instanceof RemoteError;
  const code = String(error.code);
  let details = EMPTY;
  try {
    if (application && error.details !== undefined) details = pack(error.details, dialect, 'details').bytes;
  } catch (cause) {
    throw misuse(`The details of the error ${code} cannot be sent as MessagePack: ${describe(cause)}`, cause);
  }
  const reason = { application, unhandled: !error.maybeHandled, code, message: error.message, details };
  if (extensionSize({ kind: 'abort', reason }) <= MAX_REASON_SIZE) return reason;
  throw misuse(`The error ${code} is too large to send: keep its message and details under 64 KiB`);
}

/** For an abort or a close, which must go ahead whatever the error is. */
export function sendableReason(error: SocketyError, dialect?: Dialect): Reason {
  try {
    return toReason(error, dialect);
  } catch {
    return toReason(new SocketyError('ABORTED', 'It failed with an error that could not be sent'));
  }
}

export function fromReason(
  { application, unhandled, code, message, details }: Reason,
  dialect: Dialect | null = null,
): SocketyError {
  if (!application) {
    // What a relay passes on is quoted already.
    const text = message.startsWith(QUOTE) ? message : QUOTE + message;
    return new SocketyError(code as ErrorCode, text, { maybeHandled: !unhandled });
  }
  try {
    return markReceived(
      new RemoteError(code, message, details.length > 0 ? unpack(details, 0, details.length, dialect) : undefined),
    );
  } catch (cause) {
    return new SocketyError('BAD_PAYLOAD', `The details of the peer's ${code} error are not MessagePack`, { cause });
  }
}
