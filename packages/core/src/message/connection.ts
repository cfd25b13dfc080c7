import { EventEmitter } from 'node:events';
import { inspect } from 'node:util';
import { diagnostics } from '../diagnostics.js';
import { refuseCallback, SocketyError, unhandled } from '../errors.js';
import type { Limits } from '../limits.js';
import { Uuid } from '../protocol.js';
import type { Call } from '../session/call.js';
import { Departure } from '../session/departure.js';
import { type Link, Role } from '../session/ports.js';
import { Session } from '../session/session.js';
import { Deferred, harmless } from '../support/deferred.js';
import { Dispatcher, type Owner } from './dispatcher.js';
import { emitSafely } from './emitter.js';
import type { Message } from './message.js';
import { checkMessage, checkOneWay, type Outgoing } from './outgoing.js';
import type { Peer } from './peer.js';
import { CallRequest, createCall, type Request, type SendOptions } from './request.js';
import type { Sender } from './sender.js';
import { type CallInfo, type CallOptions, callOnce, type Interceptor, intercept } from './unary-call.js';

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

export interface ConnectionOptions extends Partial<Limits> {
  /** They wrap every `call()`, the first outermost. */
  readonly interceptors?: readonly Interceptor[];
}

export interface ConnectionStats {
  readonly bytesSent: number;
  readonly bytesReceived: number;
  readonly messagesSent: number;
  readonly messagesReceived: number;
  readonly pendingRequests: number;
  readonly runningHandlers: number;
  readonly queuedBytes: number;
}

/** @internal A link, with what a connection needs of it beside the session's needs. */
export interface Transport extends Link {
  readonly peer: Peer;
  /** Starts to feed the connection's session, and calls its `onSocketClosed` at the very end. */
  attach(connection: Connection): void;
}

/** @internal What all the connections of one server, or the one of a client, are made with. */
export interface Setup {
  readonly limits: Limits;
  readonly interceptors: readonly Interceptor[];
  readonly credentials: Buffer;
  readonly owner: Owner | null;
}

/** One end of a connection. Both ends can do the same. */
export class Connection extends EventEmitter<ConnectionEvents> implements Sender {
  /** What the server's `authenticate` returned for this peer. */
  readonly identity: unknown = undefined;
  /** @internal */
  readonly session: Session;
  /** @internal */
  private readonly dispatcher: Dispatcher;
  /** @internal */
  private readonly transport: Transport;
  /** @internal */
  private readonly setup: Setup;
  private whenReady: Deferred<void> | null = null;
  private whenClosed: Deferred<void> | null = null;
  private socketClosed = false;

  /** @internal */
  constructor(transport: Transport, setup: Setup) {
    super();
    const { owner } = setup;
    const role = owner === null ? Role.Dialler : owner.authenticate === undefined ? Role.Acceptor : Role.Guard;
    this.transport = transport;
    this.setup = setup;
    this.dispatcher = new Dispatcher(this, owner);
    this.session = new Session(transport, this.dispatcher, setup.limits, role, setup.credentials);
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

  /** Whether the peer speaks the extension, as this library does. Known once the connection is ready. */
  get extended(): boolean {
    return this.session.extended;
  }

  /** The requests whose reply someone is waiting for. */
  get pendingRequests(): number {
    return this.session.lazyCalls?.awaited ?? 0;
  }

  /** The bytes in memory that were given to it and have not left yet. Await `pass()` or `sent()` to keep it low. */
  get queuedBytes(): number {
    return this.session.output.backlog + this.session.outbound.unsentBytes;
  }

  /** The counters as they are now. */
  get stats(): ConnectionStats {
    const { output, outbound, inbox, bytesReceived } = this.session;
    return {
      bytesSent: output.bytesSent,
      bytesReceived,
      messagesSent: outbound.messagesSent,
      messagesReceived: inbox.delivered,
      pendingRequests: this.pendingRequests,
      runningHandlers: inbox.running,
      queuedBytes: this.queuedBytes,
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

  pass(outgoing: Outgoing<'message', false>, options?: SendOptions): Promise<void> {
    const content = checkOneWay(outgoing);
    if (options !== undefined) {
      const call = createCall(this.session, content, false, options);
      this.dispatch(call);
      return call.written.promise;
    }
    const message = new Departure(this.session, content, Uuid.random(), null, false);
    if (diagnostics.send.hasSubscribers) this.publish(message);
    this.session.send(message);
    return message.written.promise;
  }

  send<HasStream extends boolean>(outgoing: Outgoing<'message', HasStream>, options?: SendOptions): Request<HasStream> {
    const call = createCall(this.session, checkMessage(outgoing), true, options);
    const request = new CallRequest(this, call);
    this.dispatch(call);
    return request as Request as Request<HasStream>;
  }

  call<Output = unknown>(action: string, input?: unknown, options?: CallOptions): Promise<Output> {
    const { interceptors } = this.setup;
    if (interceptors.length === 0) return callOnce(this, action, input, options) as Promise<Output>;
    const last = (call: CallInfo): Promise<unknown> => callOnce(this, call.action, call.input, call.options);
    return intercept(interceptors, { action, input, options: options ?? {} }, last) as Promise<Output>;
  }

  /** Resolves with the round-trip time in milliseconds. A base peer cannot answer. */
  ping(): Promise<number> {
    return harmless(this.measureRoundTrip());
  }

  /** Lets the work under way finish, for up to `closeTimeout`, and then closes. It never rejects. */
  close(): Promise<void>;
  close(...given: unknown[]): Promise<void> {
    refuseCallback(given, 'close', 'await it');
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
  [inspect.custom](): object {
    return { state: this.state, peer: this.peer.address, ...this.stats };
  }

  /** @internal */
  dispatch(call: Call): void {
    if (diagnostics.send.hasSubscribers) this.publish(call);
    call.dispatch();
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

  private publish({ id, action, expectsReply }: Departure): void {
    diagnostics.send.publish({ connection: this, id, action, expectsResponse: expectsReply });
  }

  private async measureRoundTrip(): Promise<number> {
    const { session } = this;
    await this.ready();
    if (session.closedBy !== null) throw session.closedBy;
    if (!session.extended)
      throw new SocketyError('UNSUPPORTED', 'The peer speaks only the base protocol, which has no ping');
    await session.pinger.ping().promise;
    return session.pinger.lastRoundTrip;
  }
}
