import { SocketyError } from '../errors.js';
import { Wanted } from '../session/calls/client-call.js';
import type { Reply } from '../session/calls/later-replies.js';
import { isOpen } from '../session/calls/state.js';
import { Deferred } from '../support/deferred.js';
import type { Call } from './call.js';
import type { Connection } from './connection.js';
import { Response } from './incoming.js';
import { Replies } from './replies.js';
import { type Sending, Sent } from './sending.js';

/** A message that expects a reply. */
export interface Request<HasStream extends boolean = boolean> extends Sending<HasStream> {
  /** The first reply: a number for a fast reply, else a `Response`. No later reply is taken. */
  response(): Promise<Response | number>;
  /** Every reply, up to the last. Leaving the loop cancels what is to come. Call it before `response()`, or in its place. */
  responses(): AsyncIterableIterator<Response | number>;
  /** Takes no more replies, and ends a `responses()` loop, without cancelling anything. */
  release(): void;
  /** Gives up: what is pending here fails with `CANCELLED`, and the handler's `message.signal` aborts. */
  cancel(cause?: unknown): void;
}

/** @internal */
export class CallRequest extends Sent<Call> implements Request {
  private firstResponse: Response | null = null;
  private first: Deferred<Response | number> | null = null;
  private firstSettled = false;
  private replies: Replies<Response | number> | null = null;

  constructor(call: Call, needsWriter: boolean) {
    super(call, needsWriter);
    call.listener = this;
  }

  response(): Promise<Response | number> {
    if (this.first === null) {
      this.first = new Deferred();
      this.subject.want(Wanted.First);
      this.onChange();
    }
    return this.first.promise;
  }

  responses(): AsyncIterableIterator<Response | number> {
    this.subject.want(Wanted.All);
    this.replies ??= new Replies(this.subject, this);
    return this.replies;
  }

  release(): void {
    this.subject.leave(false);
  }

  cancel(cause?: unknown): void {
    this.subject.fail(new SocketyError('CANCELLED', 'The request was cancelled', { cause }));
  }

  onChange(): void {
    const { first, subject: call } = this;
    this.replies?.onChange();
    if (first === null || this.firstSettled) return;
    if (call.first !== null) first.resolve(this.wrap(call.first));
    else if (isOpen(call.state)) return;
    else first.reject(call.error ?? new SocketyError('CANCELLED', 'The request was left before its first reply'));
    this.firstSettled = true;
  }

  /** `response()` and `responses()` give the same object for the first reply. */
  wrap(reply: Reply): Response | number {
    const { first, connection } = this.subject;
    if (typeof reply === 'number') return reply;
    if (reply !== first) return new Response(connection as Connection, reply);
    this.firstResponse ??= new Response(connection as Connection, reply);
    return this.firstResponse;
  }
}
