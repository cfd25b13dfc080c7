import { FastReply } from '@sockety/protocol-spec';
import type { Call } from '../connection/call.js';
import type { Connection } from '../connection/connection.js';
import { emitSafely, reportError } from '../connection/emitter.js';
import type { Message } from '../connection/message.js';
import { BaseSender, checkInterceptors, type Interceptor } from '../connection/sender.js';
import { type ErrorCode, misuse, refuseCallback, SocketyError, unhandled } from '../errors.js';
import { tlsOptionOf } from '../node-options.js';
import { detached, type EventEmitter } from '../platform.js';
import { brand } from '../support/brand.js';
import { Deferred } from '../support/deferred.js';
import { timerDelay } from '../support/timer.js';
import { Balancer } from './balancer.js';
import { Member, type MemberOwner } from './member.js';
import { type PoolOptions, resolveSettings } from './options.js';

/** `open` while any peer is up, `connecting` while none is, and `draining` from `close()` until it is `closed`. */
export type PoolState = Connection['state'];

export interface PoolEvents {
  state: [state: PoolState];
  /** A peer is ready. What a listener sends on its connection goes ahead of the messages that waited. */
  up: [peer: { readonly address: string; readonly connection: Connection }];
  /** A peer was lost, is draining, or could not be reached. The next attempt comes in `retryIn` milliseconds. */
  down: [peer: { readonly address: string; readonly error: SocketyError; readonly retryIn: number }];
  /** A message from any of its connections. */
  message: [message: Message];
  /** An error of any of its connections, or a listener threw. With no listener, the process goes on. */
  error: [error: Error];
  close: [];
}

/** Keeps a connection to each of its addresses, and sends each message on the least loaded. See `createPool`. */
export class Pool extends BaseSender<PoolEvents> {
  /** @internal */
  private readonly members: readonly Member[];
  /** @internal */
  private readonly balancer: Balancer;
  readonly interceptors: readonly Interceptor[];
  /** Every connection that has not closed, whether it is being made, up or draining. */
  private readonly sockets = new Set<Connection>();
  /** @internal With the members that have not failed since `ready()` was called. */
  private whenReady: { readonly outcome: Deferred<void>; readonly hopes: Set<Member> } | null = null;
  private readonly whenClosed = new Deferred<void>();
  private graceTimer: NodeJS.Timeout | undefined = undefined;
  private current: PoolState = 'connecting';

  /** @internal */
  constructor(addresses: readonly string[], options: PoolOptions) {
    super();
    const settings = resolveSettings(options);
    const owner: MemberOwner = {
      onDial: (connection) => this.adopt(connection),
      onUp: (member, connection) => this.onUp(member, connection),
      onDown: (member, error, retryIn) => this.onDown(member, error, retryIn),
    };
    this.members = addresses.map((address) => new Member(address, owner, options, settings));
    this.balancer = new Balancer(this.members, settings);
    this.interceptors = checkInterceptors(options.interceptors);
    if (tlsOptionOf(options) !== undefined && !this.members.some(({ target }) => target.protocol === 'tls'))
      throw misuse('The options are for TLS, but no address is: write tls://host:port');
    (this as EventEmitter).on('newListener', (event: string) => {
      for (const connection of this.sockets) this.relay(connection, event);
    });
    for (const member of this.members) void detached(() => member.dial());
  }

  get state(): PoolState {
    return this.current;
  }

  /** The connections that take new messages. */
  get connections(): Connection[] {
    return this.members.flatMap(({ connection }) => (connection?.state === 'open' ? connection : []));
  }

  /** The number of messages that wait for a peer. */
  get queued(): number {
    return this.balancer.queued;
  }

  /** @internal Why waiting is in vain, if every peer has refused the credentials. */
  get lockout(): SocketyError | null {
    return this.balancer.lockout();
  }

  /** Resolves once a peer is up. Rejects, saying why, if every address fails first; the pool itself goes on trying. */
  ready(): Promise<void> {
    this.whenReady ??= { outcome: new Deferred(), hopes: new Set(this.members) };
    const { promise } = this.whenReady.outcome;
    this.settleReady();
    return promise;
  }

  /**
   * Lets the work under way finish, for up to `closeTimeout`, and then closes. It never rejects.
   * Messages that wait for a peer are sent if a connection that is already being made comes up.
   */
  close(): Promise<void>;
  close(...given: unknown[]): Promise<void> {
    refuseCallback(given, 'close', 'await it');
    if (this.balancer.refusal === null) {
      const { closeTimeout } = this.balancer.settings;
      const message = `Work was still under way after closeTimeout, ${closeTimeout} ms`;
      const giveUp = (): void => this.destroy(new SocketyError('CONNECTION_CLOSED', message));
      this.graceTimer = setTimeout(giveUp, timerDelay(closeTimeout));
      this.balancer.refusal = unhandled(new SocketyError('CONNECTION_CLOSED', 'The pool is closed'));
      for (const member of this.members) member.stopRedialling();
      this.setState('draining');
      this.update();
    }
    return this.whenClosed.promise;
  }

  /** Closes at once. All that is under way fails with `error`, or else with `CONNECTION_CLOSED`. */
  destroy(error?: Error): void {
    const ours = error instanceof SocketyError;
    this.balancer.refuseAll(
      unhandled(ours ? error : new SocketyError('CONNECTION_CLOSED', 'The pool was destroyed', { cause: error })),
    );
    void this.close();
    for (const connection of this.sockets) connection.destroy(error);
    this.update();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** @internal */
  protected pick(): Connection | null {
    return this.balancer.pick(null);
  }

  /** @internal */
  protected dispatch(call: Call, connection: Connection | null): void {
    this.balancer.dispatch(call, connection);
  }

  private adopt(connection: Connection): void {
    this.sockets.add(connection);
    connection.on('close', () => {
      this.sockets.delete(connection);
      this.update();
    });
    for (const event of this.eventNames()) this.relay(connection, event);
  }

  /** Only what the pool has a listener for: a connection with none holds its first messages, and logs its errors. */
  private relay(connection: Connection, event: string | symbol): void {
    if (event === 'message') connection.off(event, this.onMessage).on(event, this.onMessage);
    else if (event === 'error') connection.off(event, this.onError).on(event, this.onError);
  }

  private readonly onError = (error: Error): void => reportError(this, error);

  // What the listeners return goes back to the connection, which counts an async one as a running handler.
  private readonly onMessage = (message: Message): unknown => {
    const listeners = this.rawListeners('message');
    if (listeners.length === 0) return message.fastReply(FastReply.NotImplemented);
    if (listeners.length === 1) return listeners[0].call(this, message);
    return Promise.all(listeners.map(async (listener) => listener.call(this, message)));
  };

  /** @internal */
  private onUp({ address }: Member, connection: Connection): void {
    emitSafely(this, 'up', { address, connection });
    this.balancer.flush();
    this.update();
  }

  /** @internal */
  private onDown(member: Member, error: SocketyError, retryIn: number): void {
    this.whenReady?.hopes.delete(member);
    const lockout = this.balancer.lockout();
    if (lockout !== null) this.balancer.refuseAll(lockout);
    this.update();
    if (this.balancer.refusal === null) emitSafely(this, 'down', { address: member.address, error, retryIn });
  }

  private update(): void {
    const { refusal } = this.balancer;
    if (refusal === null) this.setState(this.connections.length > 0 ? 'open' : 'connecting');
    else if (this.current === 'draining') this.advanceClose();
    this.settleReady();
  }

  private advanceClose(): void {
    const { balancer, members, sockets } = this;
    if (balancer.queued > 0) {
      if (members.some((member) => !member.backingOff)) return;
      balancer.refuseAll(balancer.explain('CONNECTION_CLOSED', 'The pool was closed while no peer was up'));
    }
    for (const member of members) member.stop();
    for (const connection of sockets) void connection.close();
    if (sockets.size > 0) return;
    clearTimeout(this.graceTimer);
    this.setState('closed');
    this.whenClosed.resolve();
    emitSafely(this, 'close');
  }

  private settleReady(): void {
    if (this.whenReady === null) return;
    const { outcome, hopes } = this.whenReady;
    if (this.balancer.refusal !== null) outcome.reject(this.balancer.refusal);
    else if (this.connections.length > 0) outcome.resolve();
    else if (hopes.size > 0) return;
    else outcome.reject(this.balancer.explain(this.members[0].error?.code as ErrorCode, 'No peer is up'));
    this.whenReady = null;
  }

  private setState(state: PoolState): void {
    if (state === this.current) return;
    this.current = state;
    emitSafely(this, 'state', state);
  }
}

brand(Pool, 'Pool');

/**
 * Connects to each address, `tcp://host:port`, `tls://host:port` or `unix:/path`, and stays connected until `close()`.
 * Messages can be sent at once: they wait while no peer is up.
 */
export function createPool(addresses: string | readonly string[], options: PoolOptions = {}): Pool {
  const list = typeof addresses === 'string' ? [addresses] : addresses;
  if (!Array.isArray(list) || list.length === 0) throw misuse('createPool() takes one address or more');
  return new Pool(list, options);
}
