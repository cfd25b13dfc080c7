/** What a message or response with more than a small payload needs a channel for. */
export const enum Use {
  Response,
  ResponseWithStream,
  Message,
  MessageWithStream,
}

/** By use: the share of the channels that it leaves free. So replies pass whatever requests hold, and calls whatever streams hold. */
const LEFT_FREE = [0, 1 / 128, 3 / 256, 1 / 64];

/** Which of the peer's channels are free. */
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

  /** How many can be taken for a use at once. One is always left for what is written whole. */
  limitFor(use: Use): number {
    return this.count - Math.max(Math.floor(this.count * LEFT_FREE[use]), this.count > 1 ? 1 : 0);
  }

  canTake(use: Use): boolean {
    return this.taken < this.limitFor(use);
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
