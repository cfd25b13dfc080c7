import { type ErrorCode, SocketyError } from '../errors.js';
import type { Connection } from '../message/connection.js';
import { type AbortWatcher, unwatchAbort, watchAbort } from '../support/abort-watch.js';
import { timerDelay } from '../support/timer.js';
import type { HealthWatch } from './health-watch.js';
import type { Member } from './member.js';
import type { Settings } from './options.js';

/** This many bytes waiting to leave weigh as much as one unanswered request. */
const BYTES_PER_REQUEST = 64 * 1024;
/** More than any real load, so an unhealthy peer is taken only if all are. */
const UNHEALTHY_LOAD = 2 ** 29;

/** @internal A message that needs a peer. */
export interface Waiter extends AbortWatcher {
  readonly signal: AbortSignal | undefined;
  /** Undefined if it has no timeout. */
  readonly timeLeft: number | undefined;
  /** It must not throw. */
  onPeer(connection: Connection): void;
  onRefused(error: SocketyError): void;
}

/** @internal Chooses a connection for each message, and holds messages in order while there is none. */
export class Balancer {
  /** Why it takes no more messages. */
  refusal: SocketyError | null = null;
  private readonly queue = new Map<Waiter, NodeJS.Timeout>();
  private turn = 0;

  constructor(
    private readonly members: readonly Member[],
    readonly settings: Settings,
  ) {}

  get queued(): number {
    return this.queue.size;
  }

  /** The connection for a new message, or null if it has to `wait`. `tried` is taken only if there is no other. */
  pick(tried: Connection | null): Connection | null {
    return this.refusal === null && this.queue.size === 0 ? this.leastLoaded(tried) : null;
  }

  wait(waiter: Waiter): void {
    const { maxQueued, replyTimeout } = this.settings;
    const { signal, timeLeft } = waiter;
    const refusal = this.refusal ?? this.lockout();
    if (refusal !== null) waiter.onRefused(refusal);
    else if (signal?.aborted) waiter.onAbort(signal.reason);
    else if (this.queue.size >= maxQueued)
      waiter.onRefused(
        this.explain('UNAVAILABLE', `No peer is up, and maxQueued, ${maxQueued}, messages wait already`),
      );
    else {
      const limit = timeLeft === undefined ? `replyTimeout, ${replyTimeout} ms` : "the message's timeout";
      const expire = (): void => this.refuse(waiter, this.explain('TIMEOUT', `No peer was up within ${limit}`));
      this.queue.set(waiter, setTimeout(expire, timerDelay(timeLeft ?? replyTimeout)));
      if (signal !== undefined) watchAbort(signal, waiter);
    }
  }

  /** Sends the messages that wait, now that a peer is up. */
  flush(): void {
    for (const waiter of this.queue.keys()) {
      const connection = this.leastLoaded(null);
      if (connection === null) return;
      this.remove(waiter);
      waiter.onPeer(connection);
    }
  }

  refuse(waiter: Waiter, error: SocketyError): void {
    this.remove(waiter);
    waiter.onRefused(error);
  }

  refuseAll(error: SocketyError): void {
    for (const waiter of this.queue.keys()) this.refuse(waiter, error);
  }

  /** Why waiting is in vain, if every peer has refused the credentials. */
  lockout(): SocketyError | null {
    if (!this.members.every((member) => member.lockedOut)) return null;
    return this.explain('UNAUTHORIZED', 'Every peer refuses the credentials');
  }

  /** An error that goes on to say why each peer is down. */
  explain(code: ErrorCode, message: string): SocketyError {
    const reasons = this.members.map(({ address, error }) => `${address}: ${error?.message ?? 'still connecting'}`);
    const cause = this.members.find((member) => member.error !== null)?.error ?? undefined;
    return new SocketyError(code, `${message} (${reasons.join('; ')})`, { cause, maybeHandled: false });
  }

  private remove(waiter: Waiter): void {
    clearTimeout(this.queue.get(waiter));
    this.queue.delete(waiter);
    if (waiter.signal !== undefined) unwatchAbort(waiter.signal, waiter);
  }

  /** The search starts after the last choice, so equals take turns. */
  private leastLoaded(tried: Connection | null): Connection | null {
    const { members } = this;
    let best: Connection | null = null;
    let least = Number.POSITIVE_INFINITY;
    for (let left = members.length, index = this.turn; left > 0 && least > 0; left--) {
      if (++index === members.length) index = 0;
      const { connection, health } = members[index];
      if (connection?.state !== 'open') continue;
      const load = connection === tried ? Number.MAX_VALUE : loadOf(connection, health);
      if (load >= least) continue;
      best = connection;
      least = load;
      this.turn = index;
    }
    return best;
  }
}

function loadOf(connection: Connection, health: HealthWatch | null): number {
  const load = connection.pendingRequests + Math.floor(connection.queuedBytes / BYTES_PER_REQUEST);
  return health === null ? load : load - Number(health.asking) + (health.healthy ? 0 : UNHEALTHY_LOAD);
}
