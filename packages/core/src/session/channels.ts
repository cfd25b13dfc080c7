/**
 * Which of the peer's channels are free. Long-lived messages may not take the last few, so that replies and
 * small calls still pass when thousands of streams are open.
 */
export class Channels {
  private readonly released: number[] = [];
  private neverUsed = 0;
  private taken = 0;

  constructor(public count: number) {}

  /** A free channel. A message that is written whole uses it without taking it. */
  get next(): number {
    return this.released.length > 0 ? this.released[this.released.length - 1] : this.neverUsed;
  }

  get anyFree(): boolean {
    return this.taken < this.count;
  }

  canTake(hasStream: boolean, isResponse: boolean): boolean {
    const forWholeMessages = this.count > 1 ? 1 : 0;
    const forShorterLived = hasStream ? this.count >> (isResponse ? 7 : 6) : 0;
    return this.count - this.taken > Math.max(forWholeMessages, forShorterLived);
  }

  take(): number {
    this.taken++;
    return this.released.pop() ?? this.neverUsed++;
  }

  release(channel: number): void {
    this.taken--;
    this.released.push(channel);
  }

  /** Gives up a taken channel for good. */
  retire(): void {
    this.taken--;
    this.count--;
  }
}
