import { FastReply } from '@sockety/protocol-spec';
import { type ErrorCode, isOwnAnswer, misuse, SocketyError, wasReceived } from '../errors.js';
import { checkOptionNames } from '../option-names.js';
import { clock, diagnostics, type FileTransfer } from '../platform.js';
import type { ServerCall } from '../session/calls/server-call.js';
import { NEVER } from '../session/ports.js';
import type { InboundMessage } from '../session/receive/inbound-message.js';
import { brand } from '../support/brand.js';
import { topicOf } from '../support/topic-action.js';
import type { Connection } from './connection.js';
import { reportError } from './emitter.js';
import { forward } from './forward.js';
import { Incoming } from './incoming.js';
import { checkResponse, type Data, type Outgoing } from './outgoing.js';
import { checkCode, nearestCode } from './reply-codes.js';
import { annotationsOf, type MetadataOptions, RESPOND_OPTIONS, type RespondOptions } from './send-options.js';
import type { Sender } from './sender.js';
import { type Sending, SentResponse } from './sending.js';

export type Params = Readonly<Record<string, string>>;

/** The parts of a response that is made without a draft. */
export interface ResponseParts {
  readonly data?: Data | undefined;
  readonly files?: readonly FileTransfer[] | undefined;
}

/** The action that a name leads to. */
export interface FoundRoute {
  /** As it was declared, with its mount prefixes and the names of its parameters. */
  readonly name: string;
  /** Whether its step's result is the reply. */
  readonly givesResult: boolean;
}

/** A router, as a message knows it. */
export interface Routes {
  find(action: string): FoundRoute | undefined;
}

const NO_PARAMS: Params = Object.freeze({});
/** Decoded objects are taken to need this many times their bytes. Below a kilobyte it is not worth counting. */
const INFLATION = 4;
const MIN_INFLATED = 1024;
/** Why a response can fail at this end, as opposed to by the caller's doing. */
const LOCAL_FAILURES: readonly string[] = ['SOURCE_FAILED', 'LIMIT_EXCEEDED', 'UNSUPPORTED', 'BAD_PAYLOAD'];

/** A received message. */
export class Message extends Incoming {
  /** @internal Gives what may be shown of an error. Absent unless a method that declares errors is running. */
  declare screen?: ((error: SocketyError) => SocketyError) | undefined;
  /** What the `:name` segments of the matching action held. */
  params: Params = NO_PARAMS;
  /** @internal */
  readonly call: ServerCall;
  /** @internal The router that took it, as opposed to those mounted on that one. */
  root: Routes | null = null;
  /** @internal */
  forwarded = false;
  /** Why its own payload could not be read, which is the caller's fault. */
  private fault: unknown = null;

  /** @internal */
  constructor(connection: Connection, call: ServerCall) {
    super(connection, call.message as InboundMessage);
    this.call = call;
  }

  get action(): string {
    return this.call.action;
  }

  /** The name that it subscribes to, with no mount prefix; undefined unless it is a subscription. */
  get topic(): string | undefined {
    return topicOf(this.call.action);
  }

  /** False for a one-way message, to which replies write nothing. */
  get expectsResponse(): boolean {
    return this.call.expectsReply;
  }

  /** Whether any reply has been made. */
  get replied(): boolean {
    return this.call.replied;
  }

  /** Aborts when the caller cancels, its deadline passes, or the connection is lost, before the request is over. */
  get signal(): AbortSignal {
    return this.call.signal;
  }

  /** Aborts when the connection begins a graceful close, so that an endless stream can end in good order. */
  get draining(): AbortSignal {
    return this.call.draining;
  }

  /** When the caller stops waiting, comparable with `Date.now()`; undefined if it set no timeout. */
  get deadline(): number | undefined {
    const { deadline } = this.call;
    return deadline === null || deadline === NEVER ? undefined : Math.round(Date.now() + deadline - clock.now());
  }

  /** Ends the request with a code from 0 to 4095. Codes 1 to 5 refuse the message, and discard its unread parts. */
  fastReply(code: number): Promise<void> {
    return this.call.fastReply(checkCode(code)).promise;
  }

  accept(...nothing: []): Promise<void> {
    if (nothing.length > 0) throw misuse('accept() sends only a code: for a value, use respond()');
    return this.fastReply(FastReply.Accept);
  }

  reject(...nothing: []): Promise<void> {
    if (nothing.length > 0)
      throw misuse('reject() sends only a code: for a reason, use fail(new RemoteError(code, text))');
    return this.fastReply(FastReply.Reject);
  }

  /** Replies with a payload, files or a stream. It may be called many times. */
  respond<HasStream extends boolean>(
    response: Outgoing<'response', HasStream>,
    options?: RespondOptions,
  ): Sending<HasStream>;
  respond(parts: ResponseParts & { call?: never }, options: RespondOptions): Sending<false>;
  respond<HasStream extends boolean = false>(
    parts: ResponseParts & { call?: never },
    hasStream?: HasStream,
    options?: RespondOptions,
  ): Sending<HasStream>;
  respond(given: unknown, second?: boolean | RespondOptions, third?: RespondOptions): Sending {
    const outgoing = checkResponse(given, second === true);
    const options = second === undefined || typeof second === 'boolean' ? third : second;
    const response = this.call.createResponse(outgoing);
    if (options !== undefined)
      response.annotations = annotationsOf(checkOptionNames(options, RESPOND_OPTIONS, 'respond'));
    const sending = new SentResponse(response, outgoing.stream);
    if (response.annotations !== null || response.files.length > 0 || typeof response.payload === 'function') {
      response.written.listen((error) => {
        if (error !== null && error !== this.call.error && LOCAL_FAILURES.includes(error.code))
          this.onUnawaited(error, () => sending.observed);
      });
    }
    this.call.respond(response, options?.last === true);
    return sending;
  }

  /**
   * Ends the request with an error, which the caller's `response()` rejects with, and fails its unfinished streams.
   * It is also how to pass on an error from another service. A base peer gets the nearest fast reply.
   */
  fail(error: SocketyError): void {
    if (!(error instanceof SocketyError))
      throw misuse('fail() takes a RemoteError, whose text is meant for the caller');
    // The error may be of a nested call that was never handled. This message was, and a pool must not repeat it.
    const handled = error.maybeHandled
      ? (this.screen?.(error) ?? error)
      : new SocketyError(error.code as ErrorCode, error.message);
    this.call.failWith(handled, nearestCode(error));
    this.call.failStreams(handled);
  }

  /**
   * Relays it, and every reply to it, without decoding or collecting anything. `options` replaces its metadata.
   * Resolves once the caller has a first reply, or the upstream's error. For a one-way message it is like `pass()`.
   */
  forward(upstream: Sender, options?: MetadataOptions): Promise<void> {
    const forwarding = forward(this, upstream, options);
    this.forwarded = true;
    return forwarding;
  }

  /** @internal A handler threw, and no error step took it. */
  onUncaught(error: unknown): void {
    const { connection, call } = this;
    if (this.echoesCaller(error)) {
      this.answerError(error);
      return;
    }
    if (diagnostics.error.hasSubscribers) diagnostics.error.publish({ connection, message: this, error });
    const answered = isOwnAnswer(error) && call.open;
    this.answerError(error);
    if (!answered) reportError(connection, error, error === this.fault || isOwnAnswer(error));
  }

  /** @internal Tells the caller that its request failed. Only an error that is meant for it shows its text. */
  answerError(error: unknown): void {
    const { call } = this;
    for (const observer of call.observers ?? []) observer.onThrown(error);
    const callersFault = error instanceof SocketyError && error === this.fault;
    try {
      if (isOwnAnswer(error) || (callersFault && error.code === 'LIMIT_EXCEEDED')) {
        this.fail(error);
        return;
      }
    } catch (unsendable) {
      reportError(this.connection, unsendable);
    }
    call.fastReply(callersFault ? FastReply.BadRequest : FastReply.InternalError);
    if (call.sending)
      call.failStreams(new SocketyError('INTERNAL_ERROR', 'The handler failed while it was sending this stream'));
  }

  /** @internal */
  protected override onFault(error: unknown): void {
    this.fault = error;
  }

  /** @internal */
  protected override onInflated(): void {
    const { payloadSize } = this.inbound.head;
    if (payloadSize >= MIN_INFLATED) this.call.addWeight(INFLATION * payloadSize);
  }

  /** @internal Its handler may yet ask, so this waits for that to end. */
  protected override onUnawaited(error: unknown, isObserved: () => boolean): void {
    this.call.afterHandlers(() => clock.afterIo(() => isObserved() || this.onUncaught(error), undefined));
  }

  /** Whether the error only says that the caller has left, which is no fault of anyone's. */
  private echoesCaller(error: unknown): boolean {
    const { error: reason, replied } = this.call;
    const { name, code, cause } = (error ?? {}) as Partial<SocketyError>;
    if (code === 'DISCARDED' && replied && wasReceived(error)) return true;
    if (reason === null) return false;
    return (
      error === reason || cause === reason || name === 'AbortError' || code === reason.code || code === 'DISCARDED'
    );
  }
}

brand(Message, 'Message');
