import { Uuid } from '@sockety/protocol-spec';
import { checkCloseArguments, SocketyError, unhandled } from '../errors.js';
import { diagnostics } from '../platform.js';
import type { Link } from '../session/ports.js';
import { OutboundMessage } from '../session/send/outbound-message.js';
import { Session } from '../session/session.js';
import { brand } from '../support/brand.js';
import { Deferred, harmless } from '../support/deferred.js';
import type { Reader } from '../values/index.js';
import type { Call } from './call.js';
import { Dispatcher } from './dispatcher.js';
import { emitSafely, INSPECT } from './emitter.js';
import type { Message } from './message.js';
import { checkOneWay, type Outgoing } from './outgoing.js';
import type { Identity, Peer } from './peer.js';
import type { SendOptions } from './send-options.js';
import { BaseSender, type Interceptor } from './sender.js';
import type { Setup } from './setup.js';

export interface ConnectionEvents {
  ready: [];
  message: [message: Message];
  /** Either end has begun a graceful close: new messages fail from now on. */
  draining: [];
  /** The connection failed, or a handler or listener threw. With no listener, the process goes on. */
  error: [error: Error];
  /** The socket is closed. There is no error after an orderly close. */
  close: [error: SocketyError | undefined];
}

export interface ConnectionStats {
  readonly bytesSent: number;
  readonly bytesReceived: number;
  readonly messagesSent: number;
  readonly messagesReceived: number;
  readonly pendingRequests: number;
  readonly runningHandlers: number;
  readonly queuedBytes: number;
  /** Received, and waiting for a handler. */
  readonly waitingMessages: number;
  /** Calls that never started, because they were cancelled, had expired or could not have been answered in time. */
  readonly shedCalls: number;
  /** What counts against `maxMemory`. */
  readonly heldBytes: number;
}

/** @internal A link, with what a connection needs of it beside the session's needs. */
export interface Transport extends Link {
  readonly peer: Peer;
  /** Starts to feed the connection's session, and calls its `onSocketClosed` at the very end. */
  attach(connection: Connection): void;
}

/** One end of a connection. Both ends can do the same. */
export class Connection extends BaseSender<ConnectionEvents> {
  /** What the server's `authenticate` returned for this peer. */
  readonly identity: Identity = undefined;
  /** @internal */
  readonly session: Session;
  /** @internal */
  private readonly dispatcher: Dispatcher;
  /** @internal */
  private readonly transport: Transport;
  /** @internal */
  readonly setup: Setup;
  private whenReady: Deferred<void> | null = null;
  private whenClosed: Deferred<void> | null = null;
  private socketClosed = false;

  /** @internal */
  constructor(transport: Transport, setup: Setup) {
    super();
    this.transport = transport;
    this.setup = setup;
    this.dispatcher = new Dispatcher(this, setup.owner);
    this.session = new Session(transport, this.dispatcher, setup);
    transport.attach(this);
  }

  /** Messages can be sent while it is connecting, when they queue, and while it is open. */
  get state(): 'connecting' | 'open' | 'draining' | 'closed' {
    const { closedBy, drain, opened } = this.session;
    return closedBy !== null ? 'closed' : drain !== null ? 'draining' : opened ? 'open' : 'connecting';
  }

  get interceptors(): readonly Interceptor[] {
    return this.setup.interceptors;
  }

  get peer(): Peer {
    return this.transport.peer;
  }

  /** @internal The peer in words: for a client, the address that it was given. */
  get address(): string {
    return this.transport.address;
  }

  /** Whether the peer speaks the extension, as this library does. Known once the connection is ready. */
  get extended(): boolean {
    return this.session.peer.extended;
  }

  /** The requests whose reply someone is waiting for. */
  get pendingRequests(): number {
    return this.session.awaitedCalls;
  }

  /** The bytes in memory that were given to it and have not left yet. Await `pass()` or `sent()` to keep it low. */
  get queuedBytes(): number {
    return this.session.output.backlog + this.session.sendQueue.unsentBytes;
  }

  /** The counters as they are now. */
  get stats(): ConnectionStats {
    const { output, sendQueue, inbox, shares, bytesReceived } = this.session;
    return {
      bytesSent: output.bytesSent,
      bytesReceived,
      messagesSent: sendQueue.messagesSent,
      messagesReceived: inbox.delivered,
      pendingRequests: this.pendingRequests,
      runningHandlers: inbox.running,
      queuedBytes: this.queuedBytes,
      waitingMessages: inbox.length,
      shedCalls: inbox.shed,
      heldBytes: shares.held,
    };
  }

  /** Resolves once the peer has accepted the connection, or rejects with why it did not. */
  ready(): Promise<void> {
    if (this.whenReady === null) {
      this.whenReady = new Deferred();
      this.settleReady();
    }
    return this.whenReady.promise;
  }

  override pass(outgoing: Outgoing<'message', false>, options?: SendOptions): Promise<void> {
    if (options !== undefined) return super.pass(outgoing, options);
    // With no reply, timeout or signal to look after, it needs no call.
    const message = new OutboundMessage(checkOneWay(outgoing), Uuid.random(), null, false);
    this.announce(message);
    this.session.send(message);
    return message.written.promise;
  }

  /** Resolves with the round-trip time in milliseconds. A base peer cannot answer. */
  ping(): Promise<number> {
    return harmless(this.measureRoundTrip());
  }

  /** Lets the process exit while the connection is idle: never while a call, a message or a stream is under way. */
  unref(): this {
    this.session.setReferenced(false);
    return this;
  }

  /** Undoes `unref()`. */
  ref(): this {
    this.session.setReferenced(true);
    return this;
  }

  /** Lets the work under way finish, for up to `closeTimeout`, and then closes. It never rejects. */
  close(): Promise<void>;
  close(...given: unknown[]): Promise<void> {
    checkCloseArguments(given);
    this.whenClosed ??= new Deferred();
    if (this.socketClosed) this.whenClosed.resolve();
    this.session.close();
    return this.whenClosed.promise;
  }

  /** Closes at once. All that is under way fails with `error`, or else with `CONNECTION_CLOSED`. */
  destroy(error?: Error): void {
    this.dispatcher.destroyed = error === undefined;
    const ours = error instanceof SocketyError;
    this.session.fail(
      ours ? error : new SocketyError('CONNECTION_CLOSED', 'The connection was destroyed', { cause: error }),
    );
    this.transport.destroy();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** @internal */
  [INSPECT](): object {
    return { state: this.state, peer: this.peer.address, ...this.stats };
  }

  /** @internal Who will read the values that are sent now; null until that is known. */
  get reader(): Reader | null {
    return this.session.opened ? this.session.peer.reader : null;
  }

  /** @internal */
  announce({ id, action, expectsReply }: OutboundMessage): void {
    if (diagnostics.send.hasSubscribers)
      diagnostics.send.publish({ connection: this, id, action, expectsResponse: expectsReply });
  }

  /** @internal */
  setIdentity(identity: unknown): void {
    (this as { identity: unknown }).identity = identity;
  }

  /** @internal */
  settleReady(): void {
    const { opened, closedBy } = this.session;
    if (opened) this.whenReady?.resolve();
    else if (closedBy !== null) this.whenReady?.reject(unhandled(closedBy));
  }

  /** @internal */
  onSocketClosed(): void {
    this.socketClosed = true;
    this.whenClosed?.resolve();
    emitSafely(this, 'close', this.session.error ?? undefined);
  }

  /** @internal */
  protected pick(): Connection {
    return this;
  }

  /** @internal */
  protected dispatch(call: Call): void {
    call.sendOn(this);
  }

  private async measureRoundTrip(): Promise<number> {
    const { session } = this;
    await this.ready();
    if (session.closedBy !== null) throw session.closedBy;
    if (!session.peer.extended)
      throw new SocketyError('UNSUPPORTED', 'The peer speaks only the base protocol, which has no ping');
    await session.pinger.ping().promise;
    return session.pinger.lastRoundTrip;
  }
}

brand(Connection, 'Connection');
brand(Uuid, 'Uuid');
