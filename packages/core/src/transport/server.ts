import { EventEmitter } from 'node:events';
import net from 'node:net';
import tls from 'node:tls';
import { misuse, refuseCallback, SocketyError } from '../errors.js';
import { checkLimit, DEFAULT_MAX_HANDSHAKES, resolveLimits } from '../limits.js';
import { Connection, type ConnectionOptions, type ConnectionStats, type Setup } from '../message/connection.js';
import { emitSafely, reportError } from '../message/emitter.js';
import type { Message } from '../message/message.js';
import { checkMessage, type Outgoing } from '../message/outgoing.js';
import type { Authenticate } from '../message/peer.js';
import { Router } from '../message/router.js';
import { EMPTY } from '../protocol.js';
import { Bell } from '../support/bell.js';
import { ignore } from '../support/deferred.js';
import { timerDelay } from '../support/timer.js';
import { broadcast } from './broadcast.js';
import { type ListenOptions, listen } from './listen.js';
import { checkPems, refuseAddress } from './slips.js';
import { socketFailure } from './socket-failure.js';
import { SocketLink } from './socket-link.js';
import { isPath } from './unix-socket.js';

export interface ServerEvents {
  /** A client is ready, and has been accepted by `authenticate` if there is one. */
  connection: [connection: Connection];
  /** A client failed or was refused before it was ready. */
  clientError: [error: SocketyError];
  /** Accepting failed, or a listener threw. With no listener, it is logged and the process goes on. */
  error: [error: Error];
  close: [];
}

interface OwnOptions extends ConnectionOptions {
  /** Decides on each client before any message passes, in either direction. */
  readonly authenticate?: Authenticate;
  /** Handshakes under way, past which the oldest is dropped. 4,096 by default. */
  readonly maxHandshakes?: number;
  /** The default for `listen`'s option of that name. */
  readonly mode?: number;
}

export type ServerOptions = OwnOptions & net.ServerOpts;
export type SecureServerOptions = OwnOptions & tls.TlsOptions;

/** A `MessageHandler`. */
export type Handler = ((message: Message) => void) & { readonly actions: string[] };

/** @internal */
export function isHandler(value: unknown): value is Handler {
  return typeof value === 'function' && 'router' in value && value.router instanceof Router;
}

/** The sums over its clients. Bytes and messages include those of clients that have left. */
export interface ServerStats extends ConnectionStats {
  readonly connections: number;
  readonly accepted: number;
  readonly refused: number;
}

/** Node's default of 511 loses connections when thousands of clients return at once. */
const BACKLOG = 4096;

const LASTING = ['bytesSent', 'bytesReceived', 'messagesSent', 'messagesReceived'] as const;
const CURRENT = ['pendingRequests', 'runningHandlers', 'queuedBytes'] as const;

/** Accepts connections. Make one with `createServer` or `createSecureServer`. */
export class Server extends EventEmitter<ServerEvents> {
  private readonly open = new Set<Connection>();
  /** Oldest first: sockets in their TLS handshake, and connections in ours. */
  private readonly handshakes = new Set<net.Socket | Connection>();
  /** Connections that have closed while their handlers run on. */
  private readonly finishing = new Set<Promise<void>>();
  private readonly totals = {
    accepted: 0,
    refused: 0,
    bytesSent: 0,
    bytesReceived: 0,
    messagesSent: 0,
    messagesReceived: 0,
  };
  /** @internal */
  private readonly setup: Setup;
  private readonly maxHandshakes: number;
  private readonly mode: number | undefined;
  private readonly listener: net.Server;
  /** Node's `setSecureContext` forgets what it is not given again, such as `ca`. */
  private secureOptions: tls.SecureContextOptions = {};
  private readonly graceOver = new Bell();
  private reportedGuardFault = false;
  private starting: Promise<void> | null = null;
  private closing: Promise<void> | null = null;

  /** @internal */
  constructor(
    options: OwnOptions,
    secure: boolean,
    private readonly handler: Handler | undefined,
  ) {
    super();
    const limits = resolveLimits(options);
    const { authenticate, interceptors = [] } = options;
    if (authenticate !== undefined && typeof authenticate !== 'function')
      throw misuse('authenticate must be a function');
    if ((options as { credentials?: unknown }).credentials !== undefined)
      throw misuse('credentials is an option of clients: a server checks them with authenticate');
    const owner = { authenticate, onOpen: this.onOpen.bind(this), onEnd: this.onEnd.bind(this) };
    this.setup = { limits, interceptors, credentials: EMPTY, owner };
    this.maxHandshakes = checkLimit('maxHandshakes', options.maxHandshakes ?? DEFAULT_MAX_HANDSHAKES);
    this.mode = options.mode;
    // A paused socket would never finish its handshake.
    const flowing = { ...options, pauseOnConnect: false };
    this.listener = secure
      ? this.createSecureListener(flowing)
      : net.createServer(flowing, (socket) => this.accept(socket));
    this.listener.on('error', (error) => this.starting === null && reportError(this, error));
    (this as EventEmitter).on('newListener', checkListener);
  }

  /** The connections that are ready and have not closed. */
  get clients(): ReadonlySet<Connection> {
    return this.open;
  }

  get stats(): ServerStats {
    const stats = {
      ...this.totals,
      connections: this.open.size,
      pendingRequests: 0,
      runningHandlers: 0,
      queuedBytes: 0,
    };
    for (const { stats: client } of this.open) for (const name of [...LASTING, ...CURRENT]) stats[name] += client[name];
    return stats;
  }

  /** Listens on a port, on every interface unless a host is given. It rejects with Node's error, such as EADDRINUSE. */
  listen(port: number | string, host?: string): Promise<void>;
  /** Listens on a Unix socket that only its owner can connect to, in place of a stale one if there is one. */
  listen(path: string): Promise<void>;
  listen(options: ListenOptions): Promise<void>;
  async listen(where: number | string | ListenOptions, host?: string, ...more: unknown[]): Promise<void> {
    refuseCallback([where, host, ...more], 'listen', 'await it');
    if (isPath(where)) refuseAddress(where, host, 'listen');
    if ((where as { protocol?: string })?.protocol === 'tls' && !(this.listener instanceof tls.Server))
      throw misuse('The address is for TLS: use createSecureServer()');
    const options =
      typeof where === 'object' ? where : isPath(where) ? { path: where } : { port: Number(where ?? 0), host };
    this.starting = listen(this.listener, { mode: this.mode, backlog: BACKLOG, ...options });
    try {
      await this.starting;
    } finally {
      this.starting = null;
    }
  }

  /** As `net.Server` gives it. */
  address(): net.AddressInfo | string | null {
    return this.listener.address();
  }

  /**
   * Passes a message to every client, or to those that `filter` takes, and resolves with their number.
   * It waits at most a second for a slow client, and disconnects one that falls `maxBufferedBytes` behind.
   */
  broadcast(outgoing: Outgoing<'message', false>, filter?: (connection: Connection) => boolean): Promise<number> {
    if (checkMessage(outgoing).hasStream) throw misuse('A message with a stream cannot be broadcast');
    const clients = [...this.open].filter(
      (client) => client.state === 'open' && (filter === undefined || filter(client)),
    );
    // It resolves before a slow client has the bytes, so the caller could not know when to reuse them.
    return broadcast(clients, outgoing.copy());
  }

  /** Replaces the certificate for new connections. Those that are open go on. */
  setSecureContext(options: tls.SecureContextOptions): void {
    if (!(this.listener instanceof tls.Server))
      throw misuse('Only a server from createSecureServer() has a certificate');
    const merged = { ...this.secureOptions, ...options };
    checkPems(merged);
    this.listener.setSecureContext(merged);
    this.secureOptions = merged;
  }

  /** Stops accepting, and lets the work under way finish for up to `closeTimeout`. It never rejects. */
  close(): Promise<void>;
  close(...given: unknown[]): Promise<void> {
    refuseCallback(given, 'close', 'await it');
    this.closing ??= this.drain();
    return this.closing;
  }

  /** Closes every connection at once. */
  destroy(): void {
    void this.close();
    for (const client of this.open) client.destroy();
    this.graceOver.ring();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  private async drain(): Promise<void> {
    if (this.starting !== null) await this.starting.catch(ignore);
    const stopped = new Promise((resolve) => this.listener.close(resolve));
    for (const handshake of this.handshakes) handshake.destroy();
    const graceOver = this.graceOver.wait();
    const timer = setTimeout(() => this.graceOver.ring(), timerDelay(this.setup.limits.closeTimeout));
    await Promise.all([stopped, ...Array.from(this.open, (client) => client.close())]);
    await Promise.race([Promise.all(this.finishing), graceOver]);
    clearTimeout(timer);
    this.closing = null;
    emitSafely(this, 'close', undefined);
  }

  private createSecureListener(options: tls.TlsOptions): tls.Server {
    const handshakeTimeout = timerDelay(this.setup.limits.handshakeTimeout);
    this.secureOptions = options;
    return tls
      .createServer({ ...options, handshakeTimeout })
      .on('connection', (socket: net.Socket) => {
        this.admit(socket);
        socket.once('close', () => this.handshakes.delete(socket));
      })
      .on('secureConnection', (socket) => {
        // Node has no public way from a TLS socket to the one beneath it.
        this.handshakes.delete((socket as unknown as { _parent: net.Socket })._parent);
        this.accept(socket);
      })
      .on('tlsClientError', (cause, socket) => {
        socket.destroy();
        this.onRefused(socketFailure(cause, null, false));
      });
  }

  private accept(socket: net.Socket): void {
    this.admit(new Connection(new SocketLink(socket, null), this.setup));
  }

  private admit(handshake: net.Socket | Connection): void {
    if (this.closing !== null) handshake.destroy();
    else this.handshakes.add(handshake);
    if (this.handshakes.size <= this.maxHandshakes) return;
    const [oldest] = this.handshakes;
    this.handshakes.delete(oldest);
    oldest.destroy(new SocketyError('LIMIT_EXCEEDED', `Over maxHandshakes, ${this.maxHandshakes}, are under way`));
  }

  private onOpen(connection: Connection): void {
    this.handshakes.delete(connection);
    this.open.add(connection);
    this.totals.accepted++;
    if (this.handler !== undefined) connection.on('message', this.handler);
    emitSafely(this, 'connection', connection);
  }

  private onEnd(connection: Connection, error: SocketyError | null): void {
    this.handshakes.delete(connection);
    if (!this.open.delete(connection)) {
      if (error !== null && this.closing === null) this.onRefused(error);
      return;
    }
    const { stats, session } = connection;
    for (const name of LASTING) this.totals[name] += stats[name];
    const { whenEmpty } = session.inbox;
    if (whenEmpty.settled) return;
    this.finishing.add(whenEmpty.promise);
    whenEmpty.listen(() => this.finishing.delete(whenEmpty.promise));
  }

  private onRefused(error: SocketyError): void {
    this.totals.refused++;
    emitSafely(this, 'clientError', error);
    if (this.reportedGuardFault || this.listenerCount('clientError') > 0 || !isGuardFault(error)) return;
    // Once, since any client can cause it.
    this.reportedGuardFault = true;
    reportError(this, error);
  }
}

/** Whether `authenticate` failed by a bug or for want of koffi, rather than on purpose. */
function isGuardFault({ code, cause }: SocketyError): boolean {
  const unsupported = cause instanceof SocketyError && cause.code === 'UNSUPPORTED';
  return code === 'UNAUTHORIZED' && (unsupported || cause instanceof TypeError || cause instanceof ReferenceError);
}

function checkListener(event: string | symbol, listener: unknown): void {
  if (event === 'listening') throw misuse('A server has no listening event: await server.listen()');
  if (event === 'message' || isHandler(listener))
    throw misuse("Messages come from connections: write createServer(handler), or connection.on('message', listener)");
}
