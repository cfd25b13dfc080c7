export function ignore(): void {}

/** Marks a promise as handled: a peer can cause its rejection, which must not end the process if nobody awaits it. */
export function harmless<Value>(promise: Promise<Value>): Promise<Value> {
  promise.catch(ignore);
  return promise;
}

export function isPromiseLike(value: unknown): value is PromiseLike<unknown> {
  return typeof value === 'object' && typeof (value as PromiseLike<unknown> | null)?.then === 'function';
}

/** Like `then`, but it makes no promise unless it has to wait. */
export function andThen<Value>(value: Value | PromiseLike<Value>, next: (value: Value) => unknown): unknown {
  return isPromiseLike(value) ? value.then(next as (value: unknown) => unknown) : next(value);
}

let lastResolve: (value: never) => void = ignore;

// One executor for all, so that a promise costs no closure of ours.
function capture(resolve: (value: never) => void): void {
  lastResolve = resolve;
}

/** A promise that is settled from outside, and whose rejection is harmless. */
export class Deferred<Value> {
  readonly promise: Promise<Value>;
  readonly resolve: (value: Value | PromiseLike<Value>) => void;

  constructor() {
    this.promise = new Promise<Value>(capture);
    this.resolve = lastResolve as (value: Value | PromiseLike<Value>) => void;
    lastResolve = ignore;
  }

  /** Like `resolve`, for a value that may be a promise whose rejection is to be harmless too. */
  settleAs(value: Value | PromiseLike<Value>): void {
    if (isPromiseLike(value)) harmless(this.promise);
    this.resolve(value);
  }

  reject(error: unknown): void {
    harmless(this.promise);
    this.resolve(harmless(Promise.reject(error)));
  }
}
