import { AsyncResource } from 'node:async_hooks';

const root = new AsyncResource('sockety');

/** Runs `work` in a scope of its own, so that an AsyncLocalStorage's `enterWith` does not outlast it. */
export function isolated<Self, Subject>(
  work: (this: Self, subject: Subject) => void,
  self: Self,
  subject: Subject,
): void {
  new AsyncResource('sockety').runInAsyncScope(work, self, subject);
}

/** Runs `work` outside the AsyncLocalStorage context of whichever call happened to set it off. */
export function detached<Result>(work: () => Result): Result {
  return root.runInAsyncScope(() => new AsyncResource('sockety').runInAsyncScope(work));
}
