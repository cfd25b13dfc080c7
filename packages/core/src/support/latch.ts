import { Deferred } from './deferred.js';

type Listener<Failure> = (error: Failure | null) => void;

/** Something that succeeds or fails once. Its promise is made only if someone asks. */
export class Latch<Failure> {
  settled = false;
  error: Failure | null = null;
  private deferred: Deferred<void> | null = null;
  private listeners: Listener<Failure>[] | null = null;

  get promise(): Promise<void> {
    if (this.deferred === null) {
      this.deferred = new Deferred();
      if (this.settled) this.settleDeferred();
    }
    return this.deferred.promise;
  }

  listen(listener: Listener<Failure>): void {
    if (this.settled) listener(this.error);
    else if (this.listeners === null) this.listeners = [listener];
    else this.listeners.push(listener);
  }

  /** Settles as `other` does. */
  follow(other: Latch<Failure>): void {
    other.listen((error) => this.settle(error));
  }

  settle(error: Failure | null): void {
    if (this.settled) return;
    this.settled = true;
    this.error = error;
    this.settleDeferred();
    const { listeners } = this;
    this.listeners = null;
    if (listeners !== null) for (const listener of listeners) listener(error);
  }

  private settleDeferred(): void {
    if (this.error === null) this.deferred?.resolve();
    else this.deferred?.reject(this.error);
  }
}
