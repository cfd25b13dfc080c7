import type { Call } from '../session/call.js';
import type { Received } from '../session/later-replies.js';
import { Deferred } from '../support/deferred.js';

/** The iterator behind `responses()`. A generator would cost several promises a reply, and its `return` would wait. */
export class Replies<Reply> implements AsyncIterableIterator<Reply> {
  private readonly asked: Deferred<IteratorResult<Reply>>[] = [];
  private started = false;
  private done = false;

  constructor(
    private readonly call: Call,
    private readonly request: { wrap(reply: Received): Reply; onChange(): void },
  ) {}

  [Symbol.asyncIterator](): this {
    return this;
  }

  next(): Promise<IteratorResult<Reply>> {
    const result = new Deferred<IteratorResult<Reply>>();
    if (this.asked.length > 0 || !this.answer(result)) this.asked.push(result);
    return result.promise;
  }

  return(): Promise<IteratorResult<Reply>> {
    this.done = true;
    this.call.leave(true);
    this.request.onChange();
    return this.next();
  }

  onChange(): void {
    while (this.asked.length > 0 && this.answer(this.asked[0])) this.asked.shift();
  }

  /** Returns false if there is nothing to answer with yet. */
  private answer(result: Deferred<IteratorResult<Reply>>): boolean {
    const { call } = this;
    const reply = this.done ? null : this.started ? (call.later?.take() ?? null) : call.first;
    if (reply !== null) {
      this.started = true;
      this.done = typeof reply === 'number';
      result.resolve({ done: false, value: this.request.wrap(reply) });
      return true;
    }
    if (!this.done && call.listening) return false;
    if (this.done || call.error === null) result.resolve({ done: true, value: undefined });
    else result.reject(call.error);
    this.done = true;
    return true;
  }
}
