import { AsyncResource } from 'node:async_hooks';

const root = new AsyncResource('sockety');

/** Runs `work` outside the AsyncLocalStorage context of whichever call happened to set it off. */
export function detached<Result>(work: () => Result): Result {
  return root.runInAsyncScope(() => new AsyncResource('sockety').runInAsyncScope(work));
}
