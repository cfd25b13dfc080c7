import { inspect } from 'node:util';
import { misuse, SocketyError } from '../errors.js';
import { Uuid } from '../protocol.js';
import { Bounds } from '../session/bounds.js';
import { Call, type Caller, Interest } from '../session/call.js';
import type { Content } from '../session/content.js';
import type { Received } from '../session/later-replies.js';
import type { Session } from '../session/session.js';
import { Deferred } from '../support/deferred.js';
import type { Connection } from './connection.js';
import { Response } from './incoming.js';
import { Replies } from './replies.js';
import { annotationsOf, type MetadataOptions, type Sending, Sent } from './sending.js';

export interface SendOptions extends MetadataOptions {
  /** Milliseconds for the whole exchange, streams included. It replaces `replyTimeout`; `Infinity` waits for ever. */
  readonly timeout?: number;
  readonly signal?: AbortSignal;
  /** The message's id, to keep it across a retry on another connection. By default a new one. */
  readonly id?: Uuid;
}

/** A message that expects a reply. */
export interface Request<HasStream extends boolean = boolean> extends Sending<HasStream> {
  /** The first reply: a number for a fast reply, else a `Response`. */
  response(): Promise<Response | number>;
  /** Every reply, until a fast reply or an error. Leaving the loop cancels what is to come. */
  responses(): AsyncIterableIterator<Response | number>;
  /** Takes no more replies, and ends a `responses()` loop, without cancelling anything. */
  release(): void;
  /** Gives up: what is pending here fails with `CANCELLED`, and the handler's `message.signal` aborts. */
  cancel(cause?: unknown): void;
}

/** @internal */
export function checkSendOptions({ timeout, signal, id }: SendOptions): void {
  if (id !== undefined && !(id instanceof Uuid))
    throw misuse(`id must be a Uuid, such as a request's id, not ${typeof id}`);
  if (timeout !== undefined && (typeof timeout !== 'number' || Number.isNaN(timeout))) {
    throw misuse(`timeout is a number of milliseconds, not ${inspect(timeout)}`);
  }
  if (signal !== undefined && typeof signal?.addEventListener !== 'function')
    throw misuse('signal must be an AbortSignal');
}

/** @internal Makes a call, to be sent with `dispatch` once it has its stream and its caller. */
export function createCall(session: Session, content: Content, expectsReply: boolean, options?: SendOptions): Call {
  const call = new Call(session, content, options?.id ?? Uuid.random(), expectsReply);
  if (options !== undefined) applyOptions(call, options);
  return call;
}

function applyOptions(call: Call, options: SendOptions): void {
  const { timeout, signal } = options;
  checkSendOptions(options);
  call.annotations = annotationsOf(options);
  if (timeout !== undefined || signal !== undefined) call.limit(new Bounds(timeout, signal));
}

/** @internal */
export class CallRequest extends Sent<Call> implements Request, Caller {
  private firstResponse: Response | null = null;
  private first: Deferred<Response | number> | null = null;
  private firstSettled = false;
  private replies: Replies<Response | number> | null = null;

  constructor(
    private readonly connection: Connection,
    call: Call,
  ) {
    super(call);
    call.caller = this;
  }

  response(): Promise<Response | number> {
    if (this.first === null) {
      this.first = new Deferred();
      this.departure.ask(Interest.First);
      if (!this.departure.listening || this.departure.first !== null) this.onChange();
    }
    return this.first.promise;
  }

  responses(): AsyncIterableIterator<Response | number> {
    this.departure.ask(Interest.All);
    this.replies ??= new Replies(this.departure, this);
    return this.replies;
  }

  release(): void {
    this.departure.leave(false);
    this.onChange();
  }

  cancel(cause?: unknown): void {
    this.departure.fail(new SocketyError('CANCELLED', 'The request was cancelled', { cause }));
  }

  onChange(): void {
    const { first, departure: call } = this;
    this.replies?.onChange();
    if (first === null || this.firstSettled) return;
    if (call.first !== null) first.resolve(this.wrap(call.first));
    else if (call.listening) return;
    else first.reject(call.error ?? leftEarly());
    this.firstSettled = true;
  }

  /** `response()` and `responses()` give the same object for the first reply. */
  wrap(reply: Received): Response | number {
    if (typeof reply === 'number') return reply;
    if (reply !== this.departure.first) return new Response(this.connection, reply);
    this.firstResponse ??= new Response(this.connection, reply);
    return this.firstResponse;
  }
}

function leftEarly(): SocketyError {
  return new SocketyError('CANCELLED', 'The request was left before its first reply');
}
