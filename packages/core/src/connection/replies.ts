import { SocketyError } from '../errors.js';
import { type ClientCall, Wanted } from '../session/calls/client-call.js';
import { isLast, type Reply } from '../session/calls/later-replies.js';
import { isOpen } from '../session/calls/state.js';
import { Deferred } from '../support/deferred.js';

/** The iterator behind `responses()`. A generator would cost several promises a reply, and its `return` would wait. */
export class Replies<Wrapped> implements AsyncIterableIterator<Wrapped> {
  private readonly asked: Deferred<IteratorResult<Wrapped>>[] = [];
  private started = false;
  private done = false;

  constructor(
    private readonly call: ClientCall,
    private readonly request: { wrap(reply: Reply): Wrapped },
  ) {}

  [Symbol.asyncIterator](): this {
    return this;
  }

  next(): Promise<IteratorResult<Wrapped>> {
    const result = new Deferred<IteratorResult<Wrapped>>();
    if (this.asked.length > 0 || !this.answer(result)) this.asked.push(result);
    return result.promise;
  }

  return(): Promise<IteratorResult<Wrapped>> {
    this.done = true;
    this.call.leave(true);
    return this.next();
  }

  onChange(): void {
    while (this.asked.length > 0 && this.answer(this.asked[0])) this.asked.shift();
  }

  /** Returns false if there is nothing to answer with yet. */
  private answer(result: Deferred<IteratorResult<Wrapped>>): boolean {
    const { call } = this;
    const reply = this.done ? null : this.started ? (call.later?.take() ?? null) : call.first;
    if (reply !== null) {
      this.started = true;
      this.done = isLast(reply);
      result.resolve({ done: false, value: this.request.wrap(reply) });
      return true;
    }
    if (!this.done && isOpen(call.state)) return false;
    const error = this.done ? null : (call.error ?? (call.wanted === Wanted.First ? askedTooLate() : null));
    if (error === null) result.resolve({ done: true, value: undefined });
    else result.reject(error);
    this.done = true;
    return true;
  }
}

function askedTooLate(): SocketyError {
  const text =
    'Later replies were let go, by response() or because nobody asked for them: call responses() straight after send()';
  // Unlike other misuse, this is of a request that was handled.
  return new SocketyError('MISUSE', text);
}
