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

  after(delay: number, run: () => void, routine = false): Alarm {
    const alarm = { at: this.now + delay, run, routine };
    this.alarms.splice(this.alarms.findLastIndex((other) => other.at > alarm.at) + 1, 0, alarm);
    return alarm;
  }

  cancel(alarm: Alarm | null): void {
    const index = alarm === null ? -1 : this.alarms.lastIndexOf(alarm);
    if (index >= 0) this.alarms.splice(index, 1);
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
          this.now = next.at;
          next.run();
        }
      };
      setImmediate(turn);
    });
  }
}
