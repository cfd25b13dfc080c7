import { NO_FILES } from '@sockety/protocol-spec';
import { measureAction, Outgoing } from '../connection/outgoing.js';
import { checkAccepted } from '../connection/reply-codes.js';
import type { Request } from '../connection/request.js';
import { type CallInfo, intercept, type Sender } from '../connection/sender.js';
import { quote, SocketyError } from '../errors.js';
import { harmless } from '../support/deferred.js';
import { msgpackCodec } from '../values/codec.js';
import type { Method } from './contract.js';
import { type Outcome, readOutcome, sendValue } from './invoke.js';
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
    return intercept(this.sender, this.call, (call) => this.attempt(call));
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
    const { action, options } = call;
    const { kind, maxItemSize } = this.method;
    const request = kind === 'serverStream' ? sendValue(this.sender, call) : this.sendItems(call);
    this.request = request;
    let outcome: Outcome | undefined;
    try {
      outcome = await readOutcome(request, action, { ...options, maxItemSize });
      return this.outputOf(outcome, action);
    } finally {
      if (outcome?.kind !== 'items' || kind === 'clientStream') request.cancel();
    }
  }

  private sendItems({ action, input, options: { codec = msgpackCodec, ...options } }: CallInfo): Request {
    const writer = new ItemWriter(iteratorOf(input, `The input of ${action}`), codec, (error) => request.cancel(error));
    const request = this.sender.send(
      new Outgoing('message', action, measureAction(action), ITEMS_MARK, NO_FILES, true, writer),
      options,
    );
    return request;
  }

  private outputOf(outcome: Outcome, action: string): unknown {
    const { kind } = this.method;
    if (outcome.kind === 'code') checkAccepted(outcome.code, action);
    if (kind !== 'clientStream') {
      if (outcome.kind === 'items') return outcome.items;
    } else if (outcome.kind === 'value') return outcome.value;
    else if (outcome.kind === 'code') return undefined;
    throw new SocketyError('BAD_PAYLOAD', `The reply to ${quote(action)} is not that of a ${kind} method`);
  }
}
