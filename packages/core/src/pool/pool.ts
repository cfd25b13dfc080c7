import type { Call } from '../connection/call.js';
import type { Connection } from '../connection/connection.js';
import { emitSafely, reportError } from '../connection/emitter.js';
import type { Message } from '../connection/message.js';
import { BaseSender, checkInterceptors, type Interceptor } from '../connection/sender.js';
import { clientSetup } from '../connection/setup.js';
import { checkCloseArguments, misuse, SocketyError, unhandled } from '../errors.js';
import type { EventEmitter, SecureContextOptions } from '../platform.js';
import { NEVER } from '../session/ports.js';
import { brand } from '../support/brand.js';
import { Deferred } from '../support/deferred.js';
import { isSecure } from './address.js';
import { Balancer } from './balancer.js';
import { Connections } from './connections.js';
import type { Dialler } from './dialler.js';
import type { Member, MemberContext } from './member.js';
import { type BasePoolOptions, resolveSettings } from './options.js';
import { Outage } from './outage.js';
import type { Prospect } from './prospect.js';
import { Readiness } from './readiness.js';
import { type PoolAddresses, Roster, type RosterOwner } from './roster.js';
import { Timer } from './timer.js';

/** `open` while any peer is up, `connecting` while none is, and `draining` from `close()` until it is `closed`. */
export type PoolState = Connection['state'];

export interface PoolEvents {
  state: [state: PoolState];
  /** A peer is ready. What a listener sends on its connection goes ahead of the messages that waited. */
  up: [peer: { readonly address: string; readonly connection: Connection }];
  /** A peer was lost, is draining, or could not be reached. The next attempt is in `retryIn` ms: Infinity, if it has left. */
  down: [peer: { readonly address: string; readonly error: SocketyError; readonly retryIn: number }];
  /** A message from any of its connections. */
  message: [message: Message];
  /** An error of any of its connections, or a listener threw. With no listener, the process goes on. */
  error: [error: Error];
  close: [];
}

/** Keeps a connection to each peer behind its addresses, and sends each message on the best. See `createPool`. */
export class Pool extends BaseSender<PoolEvents> {
  readonly interceptors: readonly Interceptor[];
  /** @internal */
  private readonly context: MemberContext;
  /** @internal */
  private readonly roster: Roster;
  /** @internal */
  private readonly outage: Outage;
  /** @internal */
  private readonly balancer: Balancer;
  /** @internal */
  private readonly sockets = new Connections(this as EventEmitter, () => this.update());
  /** @internal */
  private readonly readiness: Readiness;
  private readonly whenClosed = new Deferred<void>();
  /** @internal */
  private readonly grace = new Timer();
  private subscribed = false;
  private current: PoolState = 'connecting';

  /** @internal */
  constructor(addresses: PoolAddresses, options: BasePoolOptions, dialler: Dialler) {
    super();
    const { credentials } = options;
    const settings = resolveSettings(options);
    const fixed = typeof credentials === 'function' ? undefined : credentials;
    this.interceptors = checkInterceptors(options.interceptors);
    this.context = {
      dialler,
      settings,
      credentials,
      // One for all, so that they share `maxMemory`. The pool runs the interceptors, once around all attempts.
      setup: clientSetup({ ...options, credentials: fixed, interceptors: [] }),
      onDial: (connection) => this.sockets.add(connection),
      onUp: (member, connection) => this.onUp(member, connection),
      onDown: (member, error, retryIn) => {
        this.roster.onLost(member, retryIn);
        this.onDown(member, error, retryIn);
      },
    };
    const owner: RosterOwner = {
      onChange: (removed) => this.onRosterChange(removed),
      onUnresolved: (name, error, retryIn) => this.onDown(name, error, retryIn),
      onUnlisted: (source, fault) => {
        this.onFailure(source);
        if (fault !== null) reportError(this, fault);
      },
    };
    this.roster = new Roster(addresses, owner, this.context);
    this.outage = new Outage(this.roster);
    this.readiness = new Readiness(this.roster, this.outage);
    this.balancer = new Balancer(this.roster, this.outage, settings, () => this.onQueueChange());
    this.roster.start();
    this.updateHold();
  }

  get state(): PoolState {
    return this.current;
  }

  /** The connections that take new messages. */
  get connections(): Connection[] {
    return this.roster.members.flatMap(({ connection }) => (connection?.state === 'open' ? connection : []));
  }

  /** The number of messages that wait for a peer. */
  get queued(): number {
    return this.balancer.queued;
  }

  /** @internal Why waiting is in vain, if every peer has refused the credentials. */
  get lockout(): SocketyError | null {
    return this.outage.lockout();
  }

  /** Resolves once a peer is up. Rejects, saying why, if every address fails first; the pool itself goes on trying. */
  ready(): Promise<void> {
    const promise = this.readiness.begin();
    this.update();
    return promise;
  }

  /** Replaces the client's certificate, or the authorities that it trusts, for new connections. Those that are open go on. */
  setSecureContext(options: SecureContextOptions): void {
    const { dialler } = this.context;
    const { addresses } = this.roster;
    if (dialler.setSecureContext === undefined || (addresses.length > 0 && !addresses.some(isSecure)))
      throw misuse('Only a pool of TLS addresses, in Node, has a certificate');
    dialler.setSecureContext(options);
  }

  /** Lets the process exit while the pool is idle: never while a call, a message or a stream is under way. */
  unref(): this {
    this.sockets.setReferenced(false);
    this.updateHold();
    return this;
  }

  /** Undoes `unref()`. */
  ref(): this {
    this.sockets.setReferenced(true);
    this.updateHold();
    return this;
  }

  /**
   * Lets the work under way finish, for up to `closeTimeout`, and then closes. It never rejects.
   * Messages that wait for a peer are sent if a connection that is already being made comes up.
   */
  close(): Promise<void>;
  close(...given: unknown[]): Promise<void> {
    checkCloseArguments(given);
    if (this.balancer.refusal === null) {
      const { closeTimeout } = this.context.settings;
      const message = `Work was still under way after closeTimeout, ${closeTimeout} ms`;
      const giveUp = (): void => this.destroy(new SocketyError('CONNECTION_CLOSED', message));
      this.grace.set(closeTimeout, giveUp);
      this.balancer.refusal = unhandled(new SocketyError('CONNECTION_CLOSED', 'The pool is closed'));
      this.roster.stopRetrying();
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
    for (const connection of this.sockets.all) connection.destroy(error);
    this.update();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** @internal A subscription is under way even while no peer is up. */
  setSubscribed(subscribed: boolean): void {
    this.subscribed = subscribed;
    this.updateHold();
  }

  /** @internal */
  protected pick(): Connection | null {
    return this.balancer.pick(null);
  }

  /** @internal */
  protected dispatch(call: Call, connection: Connection | null): void {
    this.balancer.dispatch(call, connection);
  }

  /** @internal */
  private onUp({ address }: Member, connection: Connection): void {
    this.outage.onChange();
    emitSafely(this, 'up', { address, connection });
    this.balancer.flush();
    this.update();
  }

  /** @internal */
  private onDown(prospect: Prospect, error: SocketyError, retryIn: number): void {
    this.onFailure(prospect);
    if (this.balancer.refusal === null) emitSafely(this, 'down', { address: prospect.address, error, retryIn });
  }

  /** @internal */
  private onFailure(prospect: Prospect): void {
    this.readiness.onFailure(prospect);
    this.outage.onChange();
    const lockout = this.outage.lockout();
    if (lockout !== null) this.balancer.refuseAll(lockout);
    this.update();
  }

  /** @internal */
  private onRosterChange(removed: readonly Member[]): void {
    const wereUp = removed.filter(({ connection }) => connection !== null);
    for (const member of removed) member.leave();
    this.outage.onChange();
    this.update();
    for (const member of wereUp)
      this.onDown(member, new SocketyError('CONNECTION_CLOSED', 'The peer is no longer among the addresses'), NEVER);
  }

  private onQueueChange(): void {
    if (this.queued > 0) for (const member of this.roster.members) member.hurry();
    this.updateHold();
  }

  private update(): void {
    const { refusal } = this.balancer;
    if (refusal === null) this.setState(this.connections.length > 0 ? 'open' : 'connecting');
    else if (this.current === 'draining') this.advanceClose();
    this.readiness.update(this.connections.length > 0, this.balancer.refusal);
    this.updateHold();
  }

  /** Between two attempts there is no socket to keep the process alive. */
  private updateHold(): void {
    const awaited = this.queued > 0 || this.subscribed || this.readiness.awaited || this.current === 'draining';
    this.context.dialler.holdProcess?.(this.current !== 'closed' && (this.sockets.referenced || awaited));
  }

  private advanceClose(): void {
    const { balancer, roster, sockets } = this;
    if (balancer.queued > 0) {
      if (roster.prospects.some(({ backingOff }) => !backingOff)) return;
      balancer.refuseAll(this.outage.explain('CONNECTION_CLOSED', 'The pool was closed while no peer was up'));
    }
    roster.stop();
    for (const connection of sockets.all) void connection.close();
    if (sockets.all.size > 0) return;
    this.grace.clear();
    this.setState('closed');
    this.whenClosed.resolve();
    emitSafely(this, 'close');
  }

  private setState(state: PoolState): void {
    if (state === this.current) return;
    this.current = state;
    emitSafely(this, 'state', state);
  }
}

brand(Pool, 'Pool');
