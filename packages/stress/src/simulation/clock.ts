import type { SessionClock } from './internals.js';

const MAX_TICKS_AT_ONCE = 1_000_000;

export interface Alarm {
  readonly at: number;
  readonly run: () => void;
  /** Whether it is a session's timer, of which there is always a next one. */
  readonly routine: boolean;
}

/** Virtual time. Each alarm gets a turn of the real event loop, so ticks and promises run as they would. */
export class Clock {
  now = 0;
  /** The latest first. */
  private readonly alarms: Alarm[] = [];

  /** Whether only the sessions' timers are left. */
  get quiet(): boolean {
    return this.alarms.every((alarm) => alarm.routine);
  }

  /** This clock as the library sees it. */
  forLibrary(): SessionClock {
    let ticks = { at: -1, count: 0 };
    const atTickEnd: SessionClock['atTickEnd'] = (work, subject) => {
      if (ticks.at !== this.now) ticks = { at: this.now, count: 0 };
      if (++ticks.count > MAX_TICKS_AT_ONCE) throw new Error('The library spins: each tick asks for another');
      process.nextTick(work, subject);
    };
    return {
      now: () => this.now,
      wallTime: () => this.now,
      atTickEnd,
      afterPromises: (work, subject) => queueMicrotask(() => atTickEnd(work, subject)),
      afterIo: (work, subject) => void this.after(0, () => work(subject)),
      setAlarm: (sleeper, delay) => {
        const alarm = this.after(Math.max(Math.ceil(delay), 1), () => sleeper.onAlarm(), true);
        return { cancel: () => this.cancel(alarm) };
      },
    };
  }

  after(delay: number, run: () => void, routine = false): Alarm {
    const alarm = { at: this.now + delay, run, routine };
    this.alarms.splice(this.alarms.findLastIndex((other) => other.at > alarm.at) + 1, 0, alarm);
    return alarm;
  }

  cancel(alarm: Alarm | null): void {
    const index = alarm === null ? -1 : this.alarms.lastIndexOf(alarm);
    if (index >= 0) this.alarms.splice(index, 1);
  }

  /** Time passes with the event loop blocked. */
  compute(duration: number): void {
    this.now += duration;
  }

  sleep(delay: number): Promise<void> {
    return new Promise((resolve) => this.after(delay, resolve));
  }

  /** Resolves with true once `done`, or with false if that has not happened within `patience`. */
  runUntil(done: () => boolean, patience: number): Promise<boolean> {
    const deadline = this.now + patience;
    return new Promise((resolve) => {
      const turn = (): void => {
        const next = this.alarms.at(-1);
        if (done()) resolve(true);
        else if (next === undefined || next.at > deadline) resolve(false);
        else {
          setImmediate(turn);
          this.alarms.pop();
          this.now = Math.max(this.now, next.at);
          next.run();
        }
      };
      setImmediate(turn);
    });
  }
}
