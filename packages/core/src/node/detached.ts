import { AsyncResource } from 'node:async_hooks';

class Scope extends AsyncResource {
  constructor() {
    super('sockety');
  }

  /** Jest reports a resource as an open handle unless it says so. */
  hasRef(): boolean {
    return false;
  }
}

const root = new Scope();

/** Runs `work` in a scope of its own, so that an AsyncLocalStorage's `enterWith` does not outlast it. */
export function isolated<Self, Subject>(
  work: (this: Self, subject: Subject) => void,
  self: Self,
  subject: Subject,
): void {
  new Scope().runInAsyncScope(work, self, subject);
}

/** Runs `work` outside the AsyncLocalStorage context of whichever call happened to set it off. */
export function detached<Result>(work: () => Result): Result {
  return root.runInAsyncScope(() => new Scope().runInAsyncScope(work));
}
