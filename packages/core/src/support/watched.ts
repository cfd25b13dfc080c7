import { ignore } from './deferred.js';

/** A promise that knows whether anyone has asked for its outcome. Its rejection never ends the process. */
export class Watched<Value> extends Promise<Value> {
  observed = false;

  static override get [Symbol.species](): PromiseConstructor {
    return Promise;
  }

  static of<Value>(work: Promise<Value>): Watched<Value> {
    const watched = new Watched<Value>((resolve) => resolve(work));
    Promise.prototype.then.call(watched, undefined, ignore);
    return watched;
  }

  // biome-ignore lint/suspicious/noThenProperty: `await`, `catch` and `Promise.all` all come by here.
  override then<Fulfilled = Value, Rejected = never>(
    onFulfilled?: ((value: Value) => Fulfilled | PromiseLike<Fulfilled>) | null,
    onRejected?: ((reason: unknown) => Rejected | PromiseLike<Rejected>) | null,
  ): Promise<Fulfilled | Rejected> {
    this.observed = true;
    return super.then(onFulfilled, onRejected);
  }
}
