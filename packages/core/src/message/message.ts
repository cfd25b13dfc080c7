import { diagnostics } from '../diagnostics.js';
import { type ErrorCode, misuse, RemoteError, SocketyError } from '../errors.js';
import { FastReply } from '../protocol.js';
import type { Exchange } from '../session/exchange.js';
import { Reply } from '../session/reply.js';
import { reportError } from './emitter.js';
import type { FileTransfer } from './file-transfer.js';
import { forward } from './forward.js';
import { Incoming } from './incoming.js';
import { checkResponse, type Data, type Outgoing } from './outgoing.js';
import { checkCode, nearestCode } from './reply-codes.js';
import type { Sender } from './sender.js';
import { annotationsOf, type MetadataOptions, type Sending, Sent } from './sending.js';

export type Params = Readonly<Record<string, string>>;

/** The parts of a response that is made without a draft. */
export interface ResponseParts {
  readonly data?: Data;
  readonly files?: readonly FileTransfer[];
}

const NO_PARAMS: Params = Object.freeze({});

/** A received message. */
export class Message extends Incoming {
  /** @internal */
  declare readonly arrival: Exchange;
  /** What the `:name` segments of the matching action held. */
  params: Params = NO_PARAMS;
  /** @internal The router that took it, as opposed to those mounted on that one. */
  root: object | null = null;
  /** Why its own payload could not be read, which is the caller's fault. */
  private fault: unknown = null;

  get action(): string {
    return this.arrival.head.action;
  }

  /** False for a one-way message, to which replies write nothing. */
  get expectsResponse(): boolean {
    return this.arrival.head.expectsReply;
  }

  /** Whether any reply has been made. */
  get replied(): boolean {
    return this.arrival.replied;
  }

  /** Aborts when the caller cancels, its deadline passes, or the connection is lost. Take it before the handler ends. */
  get signal(): AbortSignal {
    return this.arrival.signal;
  }

  /** When the caller stops waiting, comparable with `Date.now()`; undefined if it set no timeout. */
  get deadline(): number | undefined {
    const { deadline } = this.arrival;
    return deadline === null ? undefined : Math.round(Date.now() + deadline - performance.now());
  }

  /** Replies with a code from 0 to 4095. Codes 1 to 5 refuse the message, and discard its unread parts. */
  fastReply(code: number): Promise<void> {
    return this.arrival.fastReply(checkCode(code)).promise;
  }

  accept(): Promise<void> {
    return this.fastReply(FastReply.Accept);
  }

  reject(): Promise<void> {
    return this.fastReply(FastReply.Reject);
  }

  /** Replies with a payload, files or a stream. It may be called many times. */
  respond<HasStream extends boolean>(
    response: Outgoing<'response', HasStream>,
    options?: MetadataOptions,
  ): Sending<HasStream>;
  respond<HasStream extends boolean = false>(
    parts: ResponseParts & { call?: never },
    hasStream?: HasStream,
    options?: MetadataOptions,
  ): Sending<HasStream>;
  respond(response: unknown, second?: boolean | MetadataOptions, third?: MetadataOptions): Sending {
    const reply = new Reply(this.arrival, checkResponse(response, second === true), this.arrival.signalled);
    const options = typeof second === 'object' ? second : third;
    if (options !== undefined) reply.annotations = annotationsOf(options);
    const sending = new Sent(reply);
    this.arrival.respond(reply);
    return sending;
  }

  /** Replies with an error, which the caller's `response()` rejects with. A base peer gets the nearest fast reply. */
  fail(error: SocketyError): void {
    if (!(error instanceof SocketyError))
      throw misuse('fail() takes a RemoteError, whose text is meant for the caller');
    // The error may be of a nested call that was never handled. This message was, and a pool must not repeat it.
    const handled = error.maybeHandled ? error : new SocketyError(error.code as ErrorCode, error.message);
    this.arrival.failWith(handled, nearestCode(error));
  }

  /**
   * Relays it, and every reply to it, without decoding or collecting anything. `options` replaces its metadata.
   * Resolves once the caller has a first reply, or the upstream's error. For a one-way message it is like `pass()`.
   */
  forward(upstream: Sender, options?: MetadataOptions): Promise<void> {
    return forward(this, upstream, options);
  }

  /** @internal */
  protected override onFault(error: unknown): void {
    this.fault = error;
  }

  /** @internal A handler threw, and no error step took it. */
  onUncaught(error: unknown): void {
    const { connection } = this;
    if (diagnostics.error.hasSubscribers) diagnostics.error.publish({ connection, message: this, error });
    const answered = error instanceof RemoteError && this.expectsResponse && !this.arrival.concluded;
    const { cancelled } = this.arrival;
    const echoesCancel =
      cancelled !== null && (error instanceof SocketyError || (error as Error | null)?.name === 'AbortError');
    this.answerError(error);
    if (!answered) reportError(connection, error, echoesCancel || error === this.fault || error instanceof RemoteError);
  }

  /** @internal Tells the caller that its request failed. Only an error that is meant for it shows its text. */
  answerError(error: unknown): void {
    if (this.arrival.concluded) return;
    const callersFault = error instanceof SocketyError && error === this.fault;
    try {
      if (error instanceof RemoteError || (callersFault && error.code === 'LIMIT_EXCEEDED')) {
        this.fail(error);
        return;
      }
    } catch (unsendable) {
      reportError(this.connection, unsendable);
    }
    this.arrival.fastReply(callersFault ? FastReply.BadRequest : FastReply.InternalError);
  }
}
