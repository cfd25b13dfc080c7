import { setImmediate } from 'node:timers/promises';

/** Milliseconds of work between two turns of the event loop. */
const SLICE = 8;

/**
 * Small files are handled by synchronous calls, since a trip to the thread pool costs more than the call itself.
 * A loop over them says `if (pace.due) await pace.rest()`, so that the rest of the process goes on.
 */
export class Pace {
  private rested = performance.now();
  private resting: Promise<void> = Promise.resolve();

  constructor(private readonly signal?: AbortSignal) {}

  get due(): boolean {
    return performance.now() - this.rested > SLICE;
  }

  /** Loops that share a pace go on one to a turn, so that their slices do not add up. */
  async rest(): Promise<void> {
    this.resting = this.resting.then(() => setImmediate());
    await this.resting;
    this.signal?.throwIfAborted();
    this.rested = performance.now();
  }
}
