import { describe, misuse, SocketyError, toReason } from '../errors.js';
import { extensionSize, MAX_EXTENSION_SIZE, type Reason } from '../protocol.js';

/** Leaves room for the id or the count that goes with a reason. */
const MAX_REASON_SIZE = MAX_EXTENSION_SIZE - 16;

/** Throws if the error is too large to send, or its details cannot be encoded. */
export function checkedReason(error: SocketyError): Reason {
  let reason: Reason;
  try {
    reason = toReason(error);
  } catch (cause) {
    throw misuse(`The details of a ${error.code} error cannot be sent as MessagePack: ${describe(cause)}`, cause);
  }
  if (extensionSize({ kind: 'abort', reason }) <= MAX_REASON_SIZE) return reason;
  throw misuse(`A ${error.code} error is too large to send: keep its message and details under 64 KiB`);
}

/** For an abort or a close, which must go ahead whatever the error is. */
export function sendableReason(error: SocketyError): Reason {
  try {
    return checkedReason(error);
  } catch {
    return toReason(new SocketyError('ABORTED', 'It failed with an error that could not be sent'));
  }
}
