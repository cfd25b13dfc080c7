import type { Connection } from '../connection/connection.js';
import { HEALTH_ACTION } from '../session/health.js';
import { ignore } from '../support/deferred.js';
import { Timer } from './timer.js';

/** @internal Asks one peer, now and then, whether it is healthy. One that cannot say counts as healthy. */
export class HealthWatch {
  healthy = true;
  /** Whether one of the connection's pending requests is ours. */
  asking = false;
  private readonly stopped = new AbortController();
  private readonly timer = new Timer();

  constructor(
    private readonly connection: Connection,
    private readonly interval: number,
  ) {
    void this.ask();
  }

  /** Cancels a question under way too, which would hold up a graceful close. */
  stop(): void {
    this.timer.clear();
    this.stopped.abort();
  }

  private async ask(): Promise<void> {
    const { signal } = this.stopped;
    this.asking = true;
    const answer = await this.connection
      .call<{ healthy?: unknown } | null>(HEALTH_ACTION, undefined, { signal })
      .catch(ignore);
    this.asking = false;
    this.healthy = answer?.healthy !== false;
    if (!signal.aborted) this.timer.set(this.interval, () => void this.ask());
  }
}
