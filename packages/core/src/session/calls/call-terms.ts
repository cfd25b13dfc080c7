import { type AbortWatcher, unwatchAbort, watchAbort } from '../../support/abort-watch.js';
import type { Annotations } from '../send/outbound-message.js';

/** What the options of a call come to, for a call that has any. */
export class CallTerms {
  private watching = false;

  constructor(
    readonly annotations: Annotations | null,
    /** The milliseconds that it was given, and when they run out by the clock's `now()`. */
    readonly limit: { readonly timeout: number; readonly at: number } | null,
    readonly signals: readonly AbortSignal[],
    /** Whether the program chose its id, which may then be that of another call. */
    readonly hasOwnId: boolean,
  ) {}

  setWatching(watching: boolean, watcher: AbortWatcher): void {
    if (watching === this.watching) return;
    this.watching = watching;
    for (const signal of this.signals) (watching ? watchAbort : unwatchAbort)(signal, watcher);
  }
}
