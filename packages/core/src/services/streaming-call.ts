import { SocketyError } from '../errors.js';
import { msgpackCodec } from '../message/codec.js';
import { Draft } from '../message/draft.js';
import { fastReplyError } from '../message/reply-codes.js';
import type { Request } from '../message/request.js';
import type { Sender } from '../message/sender.js';
import { type CallInfo, encodeCall, intercept } from '../message/unary-call.js';
import { FastReply } from '../protocol.js';
import { harmless } from '../support/deferred.js';
import type { Method } from './contract.js';
import { type Outcome, readOutcome } from './invoke.js';
import { ITEMS_MARK } from './item-format.js';
import { DONE } from './item-reader.js';
import { ItemWriter, iteratorOf } from './item-writer.js';

/** One call of a streaming method, from the client's side. As an iterator, it starts when first asked for an item. */
export class StreamingCall implements AsyncIterableIterator<unknown> {
  private request: Request | null = null;
  private starting: Promise<AsyncIterator<unknown>> | null = null;
  private items: AsyncIterator<unknown> | null = null;
  private closed = false;

  constructor(
    private readonly sender: Sender,
    private readonly method: Method,
    private readonly call: CallInfo,
  ) {}

  /** Resolves with the output: a value, or an async iterable of items. */
  start(): Promise<unknown> {
    return intercept(this.sender.interceptors, this.call, (call) => this.attempt(call));
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  next(): Promise<IteratorResult<unknown>> {
    if (this.closed) return Promise.resolve(DONE);
    if (this.items !== null) return this.items.next();
    this.starting ??= this.start().then((output) => iteratorOf(output, 'The output') as AsyncIterator<unknown>);
    const first = this.starting.then(
      (items) => {
        this.items = items;
        return this.closed ? this.return() : items.next();
      },
      (error: unknown) => {
        if (this.closed) return DONE;
        this.closed = true;
        throw error;
      },
    );
    return harmless(first);
  }

  async return(): Promise<IteratorResult<unknown>> {
    this.closed = true;
    const released = this.items?.return?.();
    // An interceptor may have wrapped the items in a generator, whose `return` waits for a pending `next`.
    this.request?.cancel();
    await released;
    return DONE;
  }

  private async attempt(call: CallInfo): Promise<unknown> {
    if (this.closed) throw new SocketyError('CANCELLED', 'The call was left before it began', { maybeHandled: false });
    const { action, input, options } = call;
    const { kind, maxItemSize } = this.method;
    const request =
      kind === 'serverStream' ? this.sender.send(encodeCall(action, input, options), options) : this.sendItems(call);
    this.request = request;
    let outcome: Outcome | undefined;
    try {
      outcome = await readOutcome(request, action, { ...options, maxItemSize });
      return this.outputOf(outcome, action);
    } finally {
      if (outcome?.kind !== 'items' || kind === 'clientStream') request.cancel();
    }
  }

  private sendItems({ action, input, options }: CallInfo): Request {
    const source = iteratorOf(input, `The input of ${action}`);
    const request = this.sender.send(Draft.for(action).data(ITEMS_MARK).stream()(), options);
    new ItemWriter(source, request.stream, options.codec ?? msgpackCodec).run().then(
      (whole) => whole && request.stream.end(),
      (error: unknown) => request.cancel(error),
    );
    return request;
  }

  private outputOf(outcome: Outcome, action: string): unknown {
    const { kind } = this.method;
    if (outcome.kind === 'code' && outcome.code !== FastReply.Accept) throw fastReplyError(outcome.code, action);
    if (kind !== 'clientStream') {
      if (outcome.kind === 'items') return outcome.items;
    } else if (outcome.kind === 'value') return outcome.value;
    else if (outcome.kind === 'code') return undefined;
    throw new SocketyError('BAD_PAYLOAD', `The reply to ${JSON.stringify(action)} is not that of a ${kind} method`);
  }
}
