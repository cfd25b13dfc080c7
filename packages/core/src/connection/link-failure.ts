import { SocketyError } from '../errors.js';

/** For a link that ended once its connection was ready. There is no cause if the peer simply left. */
export function connectionLost(cause: Error | undefined): SocketyError {
  const message = cause === undefined ? 'The peer closed the connection' : `The connection was lost: ${cause.message}`;
  return new SocketyError('CONNECTION_CLOSED', message, { cause });
}

export function textRefused(): SocketyError {
  return new SocketyError('PROTOCOL_ERROR', 'The peer sent a text message on the WebSocket: it does not speak Sockety');
}
