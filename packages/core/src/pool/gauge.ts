/** What a failed call is taken to have lasted, in milliseconds. So a peer gains nothing by failing fast. */
export const FAILED = 1e9;
/** Added to each time, in milliseconds: differences below it are noise. */
const GRAIN = 0.25;
/** A peer is slow if it takes this many times as long as the quickest. */
const TOLERANCE = 3;

/** @internal How long a peer took over its last three calls. One that has had fewer counts as quick. */
export class Gauge {
  /** The number of the pool's choice that last gave it a call to time. */
  triedAt = 0;
  private latest = 0;
  private second = 0;
  private third = 0;
  private best = 0;

  /** The median, or Infinity while there is none. */
  get usual(): number {
    const { latest, second, third } = this;
    if (third === 0) return Number.POSITIVE_INFINITY;
    return Math.max(Math.min(latest, second), Math.min(Math.max(latest, second), third));
  }

  record(time: number): void {
    this.third = this.second;
    this.second = this.latest;
    this.latest = time + GRAIN;
    this.best = Math.min(this.latest, this.second, this.third);
  }

  /** How many calls each of its own counts as. It goes by the best of the three: one long call proves nothing. */
  handicap(quickest: number): number {
    return this.best < TOLERANCE * quickest ? 1 : this.best / quickest;
  }
}
