import type { Socket } from 'node:net';
import type * as ws from 'ws';
import { connectionFailed, describe, SocketyError } from '../errors.js';
import { formatAddress, type WebSocketAddress, withoutQuery } from '../pool/address.js';
import { socketFailure } from './socket-failure.js';
import { WebSocketLink } from './websocket-link.js';

/** The build sets it. */
declare const IS_ES_MODULE: boolean;

/** Bundlers let a package be missing only if it is loaded right inside a `try`. */
async function loadWs(): Promise<typeof ws> {
  try {
    const loaded: typeof ws = IS_ES_MODULE ? await import('ws') : require('ws');
    if (loaded.WebSocket !== undefined) return loaded;
    throw new Error("it was resolved for a browser. In jest, set customExportConditions to ['node']");
  } catch (cause) {
    const [why] = describe(cause).split('\n');
    throw new SocketyError('UNSUPPORTED', `A WebSocket needs the package ws: ${why}`, { cause, maybeHandled: false });
  }
}

function refusal(status: number | undefined): SocketyError {
  const why = `the server answered the request for a WebSocket with HTTP status ${status}`;
  if (status !== 401 && status !== 403) return connectionFailed(why);
  return new SocketyError('UNAUTHORIZED', `The connection is refused: ${why}`, { maybeHandled: false });
}

/** The WebSocket of a client, from before its socket is connected. */
export class DialledWebSocket extends WebSocketLink {
  constructor(
    socket: Socket,
    private readonly target: WebSocketAddress,
    private readonly headers: Readonly<Record<string, string>> | undefined,
  ) {
    super(socket, null);
  }

  override get address(): string {
    return withoutQuery(this.target);
  }

  protected override begin(): void {
    const { socket } = this;
    // Once there is a WebSocket, its own end follows the last of its messages.
    socket.on('close', () => this.webSocket === null && this.onClosed());
    loadWs()
      .then(({ WebSocket }) => socket.destroyed || this.requestUpgrade(WebSocket))
      .catch((error: Error) => this.connection.destroy(error));
  }

  protected override failureToOpen(cause: Error | undefined): SocketyError {
    return socketFailure(cause, this.target.protocol === 'wss' ? 'wss' : 'ws', this.socket.bytesRead > 0);
  }

  private requestUpgrade(Client: typeof ws.WebSocket): void {
    const options = { ...WebSocketLink.settings, headers: this.headers, createConnection: () => this.socket };
    const webSocket = new Client(formatAddress(this.target), options);
    webSocket.once('open', () => super.begin());
    webSocket.once('unexpected-response', (_, { statusCode }) => this.connection.destroy(refusal(statusCode)));
    // After a response that is no upgrade, `ws` no longer watches the socket.
    this.socket.once('close', () => webSocket.readyState === webSocket.CONNECTING && webSocket.terminate());
    this.follow(webSocket);
  }
}
