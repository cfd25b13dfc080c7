import { NO_FILES } from '@sockety/protocol-spec';
import { measureAction, Outgoing } from '../connection/outgoing.js';
import { checkAccepted } from '../connection/reply-codes.js';
import type { Request } from '../connection/request.js';
import { type CallInfo, intercept, type Sender } from '../connection/sender.js';
import { quote, SocketyError } from '../errors.js';
import { harmless } from '../support/deferred.js';
import { msgpackCodec } from '../values/codec.js';
import { checkSentFiles, outgoingWithFiles, receivedFiles } from './file-parts.js';
import { type Outcome, readOutcome, sendValue } from './invoke.js';
import { ITEMS_MARK } from './item-format.js';
import { DONE } from './item-reader.js';
import { ItemWriter, iteratorOf } from './item-writer.js';
import type { Method } from './method.js';

/** One call of a method with items or files, from the client's side. As an iterator, it starts when first asked for an item. */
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
    const request = this.send(call);
    this.request = request;
    try {
      const outcome = await readOutcome(request, action, { ...options, maxItemSize });
      const output = await this.outputOf(outcome, call);
      // The result has come, so the items that are left are of no use.
      if (kind === 'clientStream' && outcome.kind !== 'parts') request.cancel();
      return output;
    } catch (error) {
      request.cancel();
      throw error;
    }
  }

  private send(call: CallInfo): Request {
    const { takesItems, filesIn } = this.method;
    return takesItems ? this.sendItems(call) : filesIn ? this.sendFiles(call) : sendValue(this.sender, call);
  }

  private sendFiles({ action, input, options: { codec = msgpackCodec, ...options } }: CallInfo): Request {
    const sent = checkSentFiles(input, `The input of ${action}`);
    const outgoing = outgoingWithFiles('message', action, sent, codec, (error) => request.cancel(error));
    const request = this.sender.send(outgoing, options);
    return request;
  }

  private sendItems({ action, input, options: { codec = msgpackCodec, ...options } }: CallInfo): Request {
    const writer = new ItemWriter(iteratorOf(input, `The input of ${action}`), codec, (error) => request.cancel(error));
    const request = this.sender.send(
      new Outgoing('message', action, measureAction(action), ITEMS_MARK, NO_FILES, true, writer),
      options,
    );
    return request;
  }

  private async outputOf(outcome: Outcome, { action, options }: CallInfo): Promise<unknown> {
    const { kind, givesItems, filesOut } = this.method;
    if (outcome.kind === 'code') checkAccepted(outcome.code, action);
    if (givesItems) {
      if (outcome.kind === 'items') return outcome.items;
    } else if (outcome.kind === 'value' || outcome.kind === 'code') {
      const value = outcome.kind === 'value' ? outcome.value : undefined;
      return filesOut ? { value, files: [] } : value;
    } else if (filesOut && outcome.kind === 'parts' && !outcome.response.inbound.head.hasStream) {
      const { response } = outcome;
      return receivedFiles(response, await response.value(options.codec ?? msgpackCodec));
    }
    throw new SocketyError('BAD_PAYLOAD', `The reply to ${quote(action)} is not that of a ${kind} method`);
  }
}
