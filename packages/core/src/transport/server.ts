import { EventEmitter } from 'node:events';
import net from 'node:net';
import type { Duplex } from 'node:stream';
import type tls from 'node:tls';
import { Connection, type ConnectionStats, type Transport } from '../connection/connection.js';
import { emitSafely, reportError } from '../connection/emitter.js';
import { checkMessage, type Outgoing } from '../connection/outgoing.js';
import type { Authenticate } from '../connection/peer.js';
import { type ConnectionOptions, type Setup, serverSetup } from '../connection/setup.js';
import { checkCloseArguments, misuse, SocketyError } from '../errors.js';
import { checkLimit, DEFAULT_MAX_HANDSHAKES } from '../limits.js';
import { isWebSocket } from '../pool/address.js';
import { MessageHandler } from '../routing/message-handler.js';
import { Bell } from '../support/bell.js';
import { brand } from '../support/brand.js';
import { ignore, isPromiseLike } from '../support/deferred.js';
import { ageLimit } from './ageing.js';
import { broadcast } from './broadcast.js';
import { DuplexLink } from './duplex-link.js';
import { lastHandlers } from './last-handlers.js';
import { type ListenOptions, listen, listenOptions } from './listen.js';
import { SecureListener } from './secure-listener.js';
import { SocketLink } from './socket-link.js';
import { startTimer } from './timers.js';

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
  readonly authenticate?: Authenticate | undefined;
  /** Handshakes under way, past which the oldest is dropped. 4,096 by default. */
  readonly maxHandshakes?: number | undefined;
  /** Drains each connection after about this many milliseconds, so that its pool connects anew. Never, by default. */
  readonly maxConnectionAge?: number | undefined;
  /** The default for `listen`'s option of that name. */
  readonly mode?: number | undefined;
}

export type ServerOptions = OwnOptions & net.ServerOpts;
export type SecureServerOptions = OwnOptions & tls.TlsOptions;

/** The sums over its clients. Bytes, messages and shed calls include those of clients that have left. */
export interface ServerStats extends ConnectionStats {
  readonly connections: number;
  readonly accepted: number;
  readonly refused: number;
}

const LASTING = ['bytesSent', 'bytesReceived', 'messagesSent', 'messagesReceived', 'shedCalls'] as const;
const CURRENT = ['pendingRequests', 'runningHandlers', 'queuedBytes', 'waitingMessages', 'heldBytes'] as const;

const zeros = <Name extends string>(names: readonly Name[]): Record<Name, number> =>
  Object.fromEntries(names.map((name) => [name, 0])) as Record<Name, number>;

/** Accepts connections. Make one with `createServer` or `createSecureServer`. */
export class Server extends EventEmitter<ServerEvents> {
  private readonly open = new Set<Connection>();
  /** Oldest first: sockets in their TLS handshake, and connections in ours. */
  private readonly handshakes = new Set<net.Socket | Connection>();
  /** Connections that have closed while their handlers run on. */
  private readonly finishing = new Set<Promise<void>>();
  private readonly totals = zeros(['accepted', 'refused', ...LASTING]);
  /** @internal */
  private readonly setup: Setup;
  private readonly maxHandshakes: number;
  private readonly limitAge: (connection: Connection) => void;
  private readonly mode: number | undefined;
  private readonly listener: net.Server;
  /** @internal */
  private readonly secure: SecureListener | null;
  private readonly graceOver = new Bell();
  /** Set while it closes. Only subscriptions ask, so other servers are spared the work. */
  private lastHandlers: (() => Promise<void>) | null = null;
  private reportedGuardFault = false;
  private starting: Promise<void> | null = null;
  private closing: Promise<void> | null = null;

  /** @internal */
  constructor(
    options: OwnOptions,
    secure: boolean,
    private readonly handler: MessageHandler | undefined,
  ) {
    super();
    const { authenticate } = options;
    if (authenticate !== undefined && typeof authenticate !== 'function')
      throw misuse('authenticate must be a function');
    this.setup = serverSetup(options, {
      authenticate,
      onOpen: this.onOpen.bind(this),
      onEnd: this.onEnd.bind(this),
      lastHandlers: () => this.lastHandlers?.() ?? null,
    });
    this.maxHandshakes = checkLimit('maxHandshakes', options.maxHandshakes ?? DEFAULT_MAX_HANDSHAKES);
    this.limitAge = ageLimit(options.maxConnectionAge);
    this.mode = options.mode;
    // A paused socket would never finish its handshake.
    const flowing = { ...options, pauseOnConnect: false };
    this.secure = secure ? this.createSecureListener(flowing) : null;
    this.listener = this.secure?.server ?? net.createServer(flowing, (socket) => this.adopt(new SocketLink(socket)));
    this.listener.on('error', (error) => this.starting === null && reportError(this, error));
    (this as EventEmitter).on('newListener', checkListener);
  }

  /** The connections that are ready and have not closed. */
  get clients(): ReadonlySet<Connection> {
    return this.open;
  }

  get stats(): ServerStats {
    const stats = { ...this.totals, connections: this.open.size, ...zeros(CURRENT) };
    for (const { stats: client } of this.open) for (const name of [...LASTING, ...CURRENT]) stats[name] += client[name];
    return stats;
  }

  /** Listens on a port, on every interface unless a host is given. It rejects with Node's error, such as EADDRINUSE. */
  listen(port: number | string, host?: string): Promise<void>;
  /** Listens on a Unix socket that only its owner can connect to, in place of a stale one if there is one. */
  listen(path: string): Promise<void>;
  listen(options: ListenOptions): Promise<void>;
  async listen(...given: unknown[]): Promise<void> {
    const options = listenOptions(given);
    if ((options as { protocol?: string }).protocol === 'tls' && this.secure === null)
      throw misuse('The address is for TLS: use createSecureServer()');
    if (isWebSocket(options))
      throw misuse('The address is for a WebSocket: use serveWebSockets() of sockety/websocket');
    this.checkHandler();
    this.starting = listen(this.listener, options, this.mode);
    try {
      await this.starting;
    } finally {
      this.starting = null;
    }
  }

  /** Serves one client over any Duplex, as if it had connected. A secure server speaks TLS over it. */
  accept(duplex: Duplex): void;
  accept(duplex: Duplex, options?: unknown): void {
    if (typeof options === 'object') throw misuse('accept() takes only a Duplex: options go to createServer()');
    this.checkHandler();
    const link = new DuplexLink(duplex, 'accept');
    if (this.secure === null) this.adopt(link);
    else this.secure.server.emit('connection', duplex);
  }

  /** @internal Serves one client over a transport that is connected, and needs no TLS of ours. */
  adopt(transport: Transport): void {
    this.admit(new Connection(transport, this.setup));
  }

  /** @internal Throws for a handler that must not serve. */
  checkHandler(): void {
    this.handler?.router.checkGuards();
  }

  /** @internal */
  get isClosing(): boolean {
    return this.closing !== null;
  }

  /** @internal Whether its TLS turns away a client with no certificate. */
  get requiresCertificate(): boolean {
    const { requestCert, rejectUnauthorized } = (this.secure?.server ?? {}) as tls.TlsOptions;
    return Boolean(requestCert && rejectUnauthorized);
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
    if (filter !== undefined && typeof filter !== 'function')
      throw misuse('broadcast() takes a message, and a function that picks its clients');
    if (checkMessage(outgoing).hasStream) throw misuse('A message with a stream cannot be broadcast');
    const clients = [...this.open].filter(
      (client) => client.state === 'open' && (filter === undefined || picks(filter(client))),
    );
    // It resolves before a slow client has the bytes, so the caller could not know when to reuse them.
    return broadcast(clients, outgoing.copy());
  }

  /** Replaces the certificate for new connections. Those that are open go on. */
  setSecureContext(options: tls.SecureContextOptions): void {
    if (this.secure === null) throw misuse('Only a server from createSecureServer() has a certificate');
    this.secure.setContext(options);
  }

  /** Stops accepting, and lets the work under way finish for up to `closeTimeout`. It never rejects. */
  close(): Promise<void>;
  close(...given: unknown[]): Promise<void> {
    checkCloseArguments(given);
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
    const { closeTimeout } = this.setup.limits;
    const stopTimer = startTimer(() => this.graceOver.ring(), closeTimeout);
    let handlersDone: Promise<void> | undefined;
    this.lastHandlers = () => (handlersDone ??= lastHandlers(this.open, this.finishing, closeTimeout / 2, graceOver));
    await Promise.all(Array.from(this.open, (client) => client.close()));
    this.secure?.dropTheRest();
    await stopped;
    await Promise.race([Promise.all(this.finishing), graceOver]);
    stopTimer();
    this.closing = this.lastHandlers = null;
    emitSafely(this, 'close', undefined);
  }

  /** @internal */
  private createSecureListener(options: tls.TlsOptions): SecureListener {
    return new SecureListener(options, this.setup.limits.handshakeTimeout, {
      onHandshake: (socket, underWay) => (underWay ? this.admit(socket) : this.handshakes.delete(socket)),
      onSecure: (socket) => this.adopt(new SocketLink(socket)),
      onRefused: (error) => this.onRefused(error),
    });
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
    this.limitAge(connection);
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

  /** @internal */
  onRefused(error: SocketyError): void {
    this.totals.refused++;
    emitSafely(this, 'clientError', error);
    if (this.reportedGuardFault || this.listenerCount('clientError') > 0 || !isGuardFault(error)) return;
    // Once, since any client can cause it.
    this.reportedGuardFault = true;
    reportError(this, error);
  }
}

brand(Server, 'Server');

/** Whether `authenticate` failed by a bug or for want of koffi, rather than on purpose. */
function isGuardFault({ code, cause }: SocketyError): boolean {
  const unsupported = cause instanceof SocketyError && cause.code === 'UNSUPPORTED';
  return code === 'UNAUTHORIZED' && (unsupported || cause instanceof TypeError || cause instanceof ReferenceError);
}

/** A promise is truthy, so an async filter would send to everyone. */
function picks(verdict: unknown): boolean {
  if (isPromiseLike(verdict)) throw misuse("broadcast()'s filter cannot be async");
  return Boolean(verdict);
}

function checkListener(event: string | symbol, listener: unknown): void {
  if (event === 'listening') throw misuse('A server has no listening event: await server.listen()');
  if (event === 'message' || listener instanceof MessageHandler)
    throw misuse("Messages come from connections: write createServer(handler), or connection.on('message', listener)");
}
