import { detached } from '../support/detached.js';

export interface Sleeper {
  onAlarm(): void;
}

/** A wait of over a second is rounded up to this, so that idle connections share their timers. */
const COARSE = 50;

const alarms = new Map<number, Alarm>();

/** One timer for all who wait until the same moment. It does not keep the process alive. */
export class Alarm {
  private readonly sleepers = new Set<Sleeper>();
  private readonly timer: NodeJS.Timeout;

  static set(sleeper: Sleeper, delay: number): Alarm {
    const now = performance.now();
    const step = delay > 1000 ? COARSE : 1;
    const time = Math.ceil((now + Math.max(delay, 1)) / step) * step;
    const alarm = alarms.get(time) ?? new Alarm(time, Math.ceil(time - now));
    alarm.sleepers.add(sleeper);
    return alarm;
  }

  private constructor(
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
