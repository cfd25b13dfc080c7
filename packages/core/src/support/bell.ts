import { Deferred } from './deferred.js';

/** Lets a loop sleep until something that it watches has changed. */
export class Bell {
  private next: Deferred<void> | null = null;

  wait(): Promise<void> {
    this.next ??= new Deferred();
    return this.next.promise;
  }

  ring(): void {
    this.next?.resolve();
    this.next = null;
  }
}
