import { type Alarm, type Clock, NEVER, type Sleeper } from './ports.js';

/** Looking for what has expired takes at most about a fifth of the time, however many calls there are. */
const REST = 4;
/** An alarm that is this many milliseconds late shows that the process itself was stalled. */
const STALL = 100;
/** After such a stall, the peer gets as long again to be heard, up to this. */
const MAX_GRACE = 5000;

export interface Sweepable {
  /** Ends what is past its time, and returns when to look again. The peer is not blamed before `graceUntil`. */
  sweep(now: number, graceUntil: number): number;
}

/** Keeps all the timeouts of one connection on a single alarm, so that no message needs a timer. */
export class Sweeper implements Sleeper {
  private alarm: Alarm | null = null;
  private wakeAt = NEVER;
  private restUntil = 0;
  private graceUntil = 0;

  constructor(
    private readonly clock: Clock,
    private readonly subject: Sweepable,
  ) {}

  /** Asks for a sweep no later than `time`. */
  wakeBy(time: number): void {
    if (time >= this.wakeAt) return;
    this.wakeAt = time;
    this.alarm?.cancel(this);
    this.alarm = this.clock.setAlarm(this, Math.max(time, this.restUntil) - this.clock.now());
  }

  stop(): void {
    this.alarm?.cancel(this);
    this.wakeAt = -NEVER;
  }

  onAlarm(): void {
    const now = this.clock.now();
    const late = now - Math.max(this.wakeAt, this.restUntil);
    if (late < STALL) Sweeper.sweep(this);
    else {
      // Timers run before sockets are read, and what the peer has sent meanwhile is waiting in one.
      this.graceUntil = Math.floor(now + Math.min(late, MAX_GRACE));
      this.clock.afterIo(Sweeper.sweep, this);
    }
  }

  private static sweep(sweeper: Sweeper): void {
    if (sweeper.wakeAt === -NEVER) return;
    const now = sweeper.clock.now();
    sweeper.wakeAt = NEVER;
    const next = sweeper.subject.sweep(now, sweeper.graceUntil);
    const after = sweeper.clock.now();
    sweeper.restUntil = Math.floor(after + REST * (after - now));
    sweeper.wakeBy(next);
  }
}
