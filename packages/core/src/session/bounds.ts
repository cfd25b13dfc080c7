import { type AbortWatcher, unwatchAbort, watchAbort } from '../support/abort-watch.js';

/** The timeout and the signal of a call that has either. */
export class Bounds {
  /** By `performance.now()`; null with no timeout. */
  readonly expiresAt: number | null;
  watching = false;

  constructor(
    readonly timeout: number | undefined,
    readonly signal: AbortSignal | undefined,
  ) {
    this.expiresAt = timeout === undefined ? null : performance.now() + timeout;
  }

  setWatching(watching: boolean, watcher: AbortWatcher): void {
    if (this.signal === undefined || watching === this.watching) return;
    this.watching = watching;
    if (watching) watchAbort(this.signal, watcher);
    else unwatchAbort(this.signal, watcher);
  }
}
