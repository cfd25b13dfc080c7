import { performance } from 'node:perf_hooks';
import timers from 'node:timers';
import { runInThisContext } from 'node:vm';
import type { Alarm, Clock, Sleeper } from '../session/ports.js';
import { MAX_DELAY } from '../support/timer.js';
import { detached } from './detached.js';

// Taken now, since a test runner's fake timers replace them later, and the network does not wait for those.
const { setTimeout, clearTimeout, setImmediate } = timers;
// Jest can fake these even earlier, but only in the context that it makes for a test.
const { nextTick }: NodeJS.Process = runInThisContext('process');
const { now: wallTime }: DateConstructor = runInThisContext('Date');
const now = performance.now.bind(performance);

/** A wait of over a second is rounded up to this, so that idle connections share their timers. */
const COARSE = 50;
const SETTLED = Promise.resolve();

const alarms = new Map<number, SharedAlarm>();

/** One timer for all who wait until the same moment. */
class SharedAlarm implements Alarm {
  readonly sleepers = new Set<Sleeper>();
  private readonly timer: NodeJS.Timeout;

  constructor(
    private readonly time: number,
    delay: number,
  ) {
    this.timer = detached(() => setTimeout(() => this.ring(), delay).unref());
    alarms.set(time, this);
  }

  cancel(sleeper: Sleeper): void {
    this.sleepers.delete(sleeper);
    if (this.sleepers.size > 0 || alarms.get(this.time) !== this) return;
    clearTimeout(this.timer);
    alarms.delete(this.time);
  }

  private ring(): void {
    alarms.delete(this.time);
    for (const sleeper of this.sleepers) sleeper.onAlarm();
  }
}

export const clock: Clock = {
  now,
  wallTime,
  atTickEnd: nextTick,
  // A tick that a promise asks for comes once all promises have run.
  afterPromises: (work, subject) => void SETTLED.then(() => nextTick(work, subject)),
  afterIo: setImmediate,
  setAlarm(sleeper, delay) {
    const start = now();
    const step = delay > 1000 ? COARSE : 1;
    const time = Math.ceil((start + Math.min(Math.max(delay, 1), MAX_DELAY - COARSE - 1)) / step) * step;
    const alarm = alarms.get(time) ?? new SharedAlarm(time, Math.ceil(time - start));
    alarm.sleepers.add(sleeper);
    return alarm;
  },
};
