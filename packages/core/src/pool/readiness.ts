import type { ErrorCode, SocketyError } from '../errors.js';
import { Deferred } from '../support/deferred.js';
import type { Outage } from './outage.js';
import type { Prospect } from './prospect.js';

/** @internal The wait of a pool's `ready()`. It ends when a peer is up, or when each has failed since it began. */
export class Readiness {
  private wait: { readonly outcome: Deferred<void>; readonly failed: WeakSet<Prospect> } | null = null;

  constructor(
    private readonly roster: { readonly prospects: readonly Prospect[] },
    private readonly outage: Outage,
  ) {}

  get awaited(): boolean {
    return this.wait !== null;
  }

  begin(): Promise<void> {
    this.wait ??= { outcome: new Deferred(), failed: new WeakSet() };
    return this.wait.outcome.promise;
  }

  onFailure(prospect: Prospect): void {
    this.wait?.failed.add(prospect);
  }

  /** `refusal` is set once the pool is closing. */
  update(anyUp: boolean, refusal: SocketyError | null): void {
    if (this.wait === null) return;
    const { outcome, failed } = this.wait;
    const { prospects } = this.roster;
    if (refusal !== null) outcome.reject(refusal);
    else if (anyUp) outcome.resolve();
    else if (!prospects.every((prospect) => failed.has(prospect))) return;
    else outcome.reject(this.outage.explain(prospects[0].error?.code as ErrorCode, 'No peer is up'));
    this.wait = null;
  }
}
