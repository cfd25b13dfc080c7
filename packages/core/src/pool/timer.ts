import { clock } from '../platform.js';
import { type Alarm, NEVER, type Sleeper } from '../session/ports.js';
import { ignore } from '../support/deferred.js';

/** @internal One piece of work for later, by the platform's clock: fake timers do not stop it, and it holds no process. */
export class Timer implements Sleeper {
  private alarm: Alarm | null = null;
  private work: () => void = ignore;

  /** Replaces whatever it was set to. */
  set(delay: number, work: () => void): this {
    this.clear();
    this.work = work;
    if (delay !== NEVER) this.alarm = clock.setAlarm(this, delay);
    return this;
  }

  clear(): void {
    this.alarm?.cancel(this);
    this.alarm = null;
  }

  onAlarm(): void {
    this.alarm = null;
    this.work();
  }
}
