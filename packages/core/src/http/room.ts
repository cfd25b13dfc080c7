/** Bytes a millisecond that a client has to move to keep up: 16 kB/s. */
const MIN_RATE = 16;
/** Milliseconds behind that rate, from which a client loses its place to one that needs it. */
const MAX_LAG = 1000;
/** The same in a room that is filled twice over, as replies can do faster than their clients fall a second behind. */
const MAX_LAG_WHEN_CRAMMED = 100;

/** A bounded amount, such as of memory, that requests share. A slow client keeps its part until another needs it. */
export class Room {
  private used = 0;
  private readonly claims = new Map<Claim, number>();

  constructor(private readonly capacity: number) {}

  /** Sets what a claim holds, evicting the slowest clients if need be. False if the room is overfull even so. */
  resize(claim: Claim, size: number): boolean {
    this.used += size - (this.claims.get(claim) ?? 0);
    this.claims.set(claim, size);
    // One that is alone always fits, so that no size is refused for ever.
    while (this.used > this.capacity && this.claims.size > 1) {
      const slowest = this.slowestBeside(claim);
      if (slowest === null) return false;
      this.release(slowest);
      slowest.evict();
    }
    return true;
  }

  release(claim: Claim): void {
    this.used -= this.claims.get(claim) ?? 0;
    this.claims.delete(claim);
  }

  private slowestBeside(asking: Claim): Claim | null {
    const now = performance.now();
    let slowest: Claim | null = null;
    let worst = this.used > 2 * this.capacity ? MAX_LAG_WHEN_CRAMMED : MAX_LAG;
    for (const claim of this.claims.keys()) {
      const lag = claim.lagAt(now);
      if (claim !== asking && lag > worst) [slowest, worst] = [claim, lag];
    }
    return slowest;
  }
}

/** One body's part of a room, and how well its client keeps up. Time spent waiting for the upstream does not count. */
export class Claim {
  private lag = 0;
  private waitingSince: number | null = null;

  constructor(readonly evict: () => void) {}

  /** It is the client's turn to send or to read. */
  wait(): void {
    this.waitingSince ??= performance.now();
  }

  /** The client has moved some bytes, and its turn is over. */
  advance(bytes: number): void {
    if (this.waitingSince === null) return;
    this.lag = Math.max(this.lagAt(performance.now()) - bytes / MIN_RATE, 0);
    this.waitingSince = null;
  }

  lagAt(now: number): number {
    return this.waitingSince === null ? 0 : this.lag + now - this.waitingSince;
  }
}

/** A body or reply up to this size claims no memory: its connection costs as much, and small calls must always pass. */
export const SMALL_SIZE: number = 16 * 1024;
