const FIRST_PAUSE = 100;
const LONGEST_PAUSE = 2000;

/** How long a sender goes on trying. Time spent sending does not count, and any gain starts it afresh. */
export class Patience {
  private gains = -1;
  private left = 0;
  private pause = 0;

  constructor(private readonly limit: number) {}

  /** True if there have been gains since the last call. */
  renew(gains: number): boolean {
    if (gains === this.gains) return false;
    this.gains = gains;
    this.left = this.limit;
    this.pause = FIRST_PAUSE;
    return true;
  }

  spend(milliseconds: number): void {
    this.left -= milliseconds;
  }

  /** How long to wait before the next try, or null if there is to be none. */
  nextPause(): number | null {
    if (this.left <= 0) return null;
    const pause = Math.min(this.pause, this.left);
    this.spend(pause);
    this.pause = Math.min(2 * this.pause, LONGEST_PAUSE);
    return pause;
  }
}
