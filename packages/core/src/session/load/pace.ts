/** Milliseconds over which the pace is measured. */
const WINDOW = 20;

/** How fast a queue moves, for as long as it has not been empty. */
export class Pace {
  private moved = 0;
  private latest = 0;
  private earlier = 0;

  constructor(private since: number) {}

  /** Milliseconds from one message to the next; 0 until known. It takes the better of two windows, to ride out a pause. */
  get interval(): number {
    return Math.min(this.latest, this.earlier);
  }

  /** Notes that `count` messages have left the queue. Returns true if that gave a new measurement. */
  record(count: number, now: number): boolean {
    this.moved += count;
    if (count === 0 || now - this.since < WINDOW) return false;
    this.earlier = this.latest;
    this.latest = (now - this.since) / this.moved;
    this.since = now;
    this.moved = 0;
    return true;
  }
}
