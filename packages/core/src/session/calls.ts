import { type SocketyError, unhandled } from '../errors.js';
import type { Call } from './call.js';
import { IdTable } from './id-table.js';

/** The calls of one connection that can still be answered, cancelled or timed out. */
export class Calls {
  readonly table = new IdTable<Call>();
  /** Active calls whose reply someone waits for. */
  awaited = 0;
  private lingering: Call[] | null = null;

  get anyActive(): boolean {
    return this.table.some((call) => call.active);
  }

  /** Keeps an answered call until the next read, by when the code that awaited it has had its turn. */
  linger(call: Call): void {
    this.lingering ??= [];
    this.lingering.push(call);
  }

  forgetLingering(): void {
    const { lingering } = this;
    if (lingering === null) return;
    this.lingering = null;
    for (const call of lingering) call.forget();
  }

  /** Fails those whose time is up, and returns when the next will be. */
  expire(now: number): number {
    let next = Number.POSITIVE_INFINITY;
    for (const call of this.table.items()) next = Math.min(next, call.expire(now));
    return next;
  }

  /** The peer handled no head from number `handled` on. */
  close(error: SocketyError, handled: number): void {
    // Not forgotten: the code that awaited their first reply may not have had its turn to ask for the rest.
    this.lingering = null;
    const neverHandled = unhandled(error);
    // In the order sent, which a pool then keeps when it sends them again. Those not yet sent are the outbound's.
    const started = this.table.items().filter((call) => call.number >= 0);
    for (const call of started.sort((a, b) => a.number - b.number)) {
      call.fail(call.expectsReply && call.number >= handled ? neverHandled : error);
    }
  }
}
