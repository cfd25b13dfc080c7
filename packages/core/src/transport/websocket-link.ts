import type { Socket } from 'node:net';
import { Noise } from '@sockety/protocol-spec';
import type { WebSocket } from 'ws';
import { textRefused } from '../connection/link-failure.js';
import type { Peer } from '../connection/peer.js';
import { describe, SocketyError } from '../errors.js';
import { MAX_HANDSHAKE_SIZE } from '../session/handshake.js';
import { closingCause, cutIntoMessages, NORMAL_CLOSURE } from '../support/websocket-messages.js';
import { SocketLink } from './socket-link.js';

/** What the HTTP request adds to a peer. */
export type Upgrade = Pick<Peer, 'url' | 'headers' | 'cookies'>;

/** @internal Joins a session to a WebSocket of the package `ws`. The socket beneath says when bytes have left. */
export class WebSocketLink extends SocketLink {
  /** For `ws`, at both ends. It holds a message until it is whole, where no limit of the session can see it. */
  static readonly settings = { maxPayload: 1024 * 1024, perMessageDeflate: false, autoPong: false } as const;

  constructor(
    socket: Socket,
    /** Null while a client has yet to upgrade. */
    protected webSocket: WebSocket | null,
    private readonly upgrade: Upgrade = {},
  ) {
    super(socket);
  }

  override write(buffers: Uint8Array[]): boolean {
    const { socket, webSocket } = this;
    if (webSocket === null || webSocket.readyState !== webSocket.OPEN) return false;
    const messages = cutIntoMessages(buffers);
    const last = messages.length - 1;
    // A callback costs a tick, and most plain writes complete at once. A TLS write never does.
    const isTls = 'encrypted' in socket;
    socket.cork();
    for (let i = 0; i < last; i++) webSocket.send(messages[i]);
    webSocket.send(messages[last], isTls ? this.drainedCallback() : undefined);
    socket.uncork();
    return !isTls && this.checkWritten();
  }

  override setPaused(paused: boolean): void {
    if (paused) this.webSocket?.pause();
    else this.webSocket?.resume();
  }

  protected override endSocket(): void {
    this.webSocket?.close(NORMAL_CLOSURE);
    this.setPaused(false);
  }

  protected override describe(): Peer {
    return Object.assign(super.describe(), this.upgrade);
  }

  protected override listen(): void {
    this.socket.on('error', (cause) => this.onLost(cause));
    if (this.webSocket !== null) this.follow(this.webSocket);
  }

  protected override begin(): void {
    const { socket, connection } = this;
    const start = socket.bytesRead;
    // A stranger may not make `ws` hold more than the session would.
    const checkSize = (): void => {
      if (connection.session.opened) socket.off('data', checkSize);
      else if (socket.bytesRead - start > MAX_HANDSHAKE_SIZE)
        connection.destroy(new SocketyError('PROTOCOL_ERROR', 'The peer sent too much before it was accepted'));
    };
    socket.on('data', checkSize);
    super.begin();
  }

  protected follow(webSocket: WebSocket): void {
    this.webSocket = webSocket;
    webSocket
      .on('message', (bytes: Buffer, isBinary) => this.onMessage(bytes, isBinary))
      .on('ping', (bytes) => this.onPing(bytes))
      .on('pong', () => this.onNoise())
      .on('error', (cause) => this.onBroken(cause))
      .on('close', (code) => {
        this.onLost(closingCause(code));
        this.onClosed();
      });
  }

  private onMessage(bytes: Buffer, isBinary: boolean): void {
    if (!isBinary) this.connection.session.fail(textRefused());
    else if (bytes.length === 0) this.onNoise();
    else this.onData(bytes);
  }

  private onPing(bytes: Buffer): void {
    // Answers would pile up for a peer that does not read.
    if (this.socket.writableLength === 0) this.webSocket?.pong(bytes);
    this.onNoise();
  }

  private onNoise(): void {
    try {
      this.connection.session.frames.noise(Noise.Idle);
    } catch (cause) {
      this.connection.destroy(new SocketyError('PROTOCOL_ERROR', describe(cause), { cause }));
    }
  }

  private onBroken(cause: NodeJS.ErrnoException): void {
    const code = cause.code === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH' ? 'LIMIT_EXCEEDED' : 'PROTOCOL_ERROR';
    if (!cause.code?.startsWith('WS_ERR_')) this.onLost(cause);
    else this.connection.session.lost(new SocketyError(code, `The WebSocket is broken: ${cause.message}`, { cause }));
    this.destroy();
  }
}
