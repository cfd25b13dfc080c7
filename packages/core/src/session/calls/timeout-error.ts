import { quote, SocketyError } from '../../errors.js';
import { NEVER } from '../ports.js';
import type { ClientCall } from './client-call.js';

/** Names the action, the peer, the time that ran out, and any limit that the call waited at. */
export function timeoutError({ action, calls, message, terms }: ClientCall, replyTimeout: number | null): SocketyError {
  const carrier = message?.carrier;
  const obstacle = carrier && carrier.stalledSince !== NEVER ? carrier.obstacle : calls?.obstacle;
  const peer = calls === null ? '' : ` at ${calls.address}`;
  const [limit, time] = replyTimeout === null ? ['its timeout', terms?.limit?.timeout] : ['replyTimeout', replyTimeout];
  const text = `The call to ${quote(action)}${peer} did not finish within ${limit}, ${Math.round(time ?? 0)} ms`;
  return new SocketyError('TIMEOUT', obstacle ? `${text}. It waited for ${obstacle}` : text);
}
