import type net from 'node:net';
import tls from 'node:tls';
import type { SocketyError } from '../errors.js';
import { checkServerTls, renewContext } from '../node-options.js';
import { timerDelay } from '../support/timer.js';
import { socketFailure } from './socket-failure.js';

export interface SecureListenerOwner {
  /** A socket has begun its TLS handshake, or has left it. */
  onHandshake(socket: net.Socket, underWay: boolean): void;
  onSecure(socket: tls.TLSSocket): void;
  onRefused(error: SocketyError): void;
}

/** Node has no public way from a TLS socket to the one beneath it, but they have the same two ends. */
const endsOf = (socket: net.Socket): string => `${socket.remoteAddress} ${socket.remotePort} ${socket.localAddress}`;

/** The TLS side of a server: its handshakes, and its certificate. */
export class SecureListener {
  readonly server: tls.Server;
  private readonly handshakes = new Map<string, net.Socket>();
  /** Unix sockets and Duplexes, which have no ends to be known by, whether or not their handshake is over. */
  private readonly nameless = new Set<net.Socket>();

  constructor(
    /** Node's `setSecureContext` forgets what it is not given again, such as `ca`. */
    private options: tls.TlsOptions,
    handshakeTimeout: number,
    private readonly owner: SecureListenerOwner,
  ) {
    this.server = tls
      .createServer({ ...options, handshakeTimeout: timerDelay(handshakeTimeout) })
      .on('connection', (socket: net.Socket) => this.begin(socket))
      .on('secureConnection', (socket) => {
        this.end(endsOf(socket));
        owner.onSecure(socket);
      })
      .on('tlsClientError', (cause, socket) => {
        socket.destroy();
        owner.onRefused(socketFailure(cause, null, false));
      });
  }

  setContext(given: tls.SecureContextOptions): void {
    const merged = renewContext(this.options, given);
    checkServerTls(merged);
    this.server.setSecureContext(merged);
    this.options = merged;
  }

  /** Ends the handshakes that its owner was not told of. Call it once every connection has closed. */
  dropTheRest(): void {
    for (const socket of this.nameless) socket.destroy();
  }

  private begin(socket: net.Socket): void {
    if (socket.remotePort === undefined) {
      this.nameless.add(socket.once('close', () => this.nameless.delete(socket)));
      return;
    }
    const ends = endsOf(socket);
    this.handshakes.set(ends, socket);
    socket.once('close', () => this.handshakes.get(ends) === socket && this.end(ends));
    this.owner.onHandshake(socket, true);
  }

  private end(ends: string): void {
    const socket = this.handshakes.get(ends);
    this.handshakes.delete(ends);
    if (socket !== undefined) this.owner.onHandshake(socket, false);
  }
}
