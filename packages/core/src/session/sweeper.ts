import { SocketyError } from '../errors.js';
import { UNREAD_WHILE_CLOSING } from './arrival.js';
import type { Session } from './session.js';

const NEVER = Number.POSITIVE_INFINITY;

/** Looking for what has expired takes at most about a fifth of the time, however many calls there are. */
const REST = 4;

/** Keeps all the timeouts of one connection on a single alarm, so that no message needs a timer. */
export class Sweeper {
  private wakeAt = NEVER;
  private restUntil = 0;

  constructor(private readonly session: Session) {}

  /** Asks for a sweep no later than `time`, by `performance.now()`. */
  wakeBy(time: number): void {
    if (time < this.wakeAt) this.setAlarm(time);
  }

  /** Some timeouts set no alarm when they begin, so a sweep must come by before they can end. */
  wakeInTime(now: number, due: number = NEVER): void {
    const { limits, handshake, drain, liveness } = this.session;
    const shortest = Math.min(limits.replyTimeout, limits.unreadTimeout, drain?.ours ? UNREAD_WHILE_CLOSING : NEVER);
    this.wakeBy(
      Math.min(due, now + shortest, liveness.nextBeat, handshake?.deadline ?? NEVER, drain?.deadline ?? NEVER),
    );
  }

  sweep(): void {
    const { session } = this;
    const now = performance.now();
    this.wakeAt = NEVER;
    if (now >= (session.handshake?.deadline ?? NEVER)) session.handshake?.onTimeout();
    if (now >= (session.drain?.deadline ?? NEVER)) {
      const { closeTimeout } = session.limits;
      session.fail(
        new SocketyError('CONNECTION_CLOSED', `Work was still under way after closeTimeout, ${closeTimeout} ms`),
      );
    }
    if (session.closedBy !== null) return;
    const due = this.expire(now);
    const after = performance.now();
    this.restUntil = Math.floor(after + REST * (after - now));
    this.wakeInTime(now, due);
  }

  /** Ends what is past its time, and returns when the next thing will be. */
  private expire(now: number): number {
    const { liveness, lazyCalls: calls, inbox, inbound } = this.session;
    calls?.forgetLingering();
    if (now >= liveness.nextBeat) {
      liveness.onBeat(now);
      calls?.table.tidy();
      inbox.exchanges.tidy();
      this.session.onWorkDone();
    }
    return Math.min(calls?.expire(now) ?? NEVER, inbox.expire(now), inbound.expire(now));
  }

  private setAlarm(time: number): void {
    if (this.session.closedBy !== null) return;
    this.wakeAt = time;
    this.session.link.wakeIn(Math.max(time, this.restUntil) - performance.now());
  }
}
