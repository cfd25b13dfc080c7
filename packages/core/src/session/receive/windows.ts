import type { Share } from '../load/quota.js';
import type { Pinger } from '../pinger.js';
import { type Clock, NEVER } from '../ports.js';

const FIRST_WINDOW = 1024 * 1024;
/** On a slow link a window is only a queue in front of small calls, so it shrinks to this. */
const SLOW_WINDOW = 256 * 1024;
/** Enough for the fastest local link. */
const LOCAL_WINDOW = 2 * 1024 * 1024;
const MAX_WINDOW = 16 * 1024 * 1024;
/** What a part that is being read gets when others hold all that they may, so that it never starves. */
const MIN_WINDOW = 32 * 1024;
/** This much of a round trip is taken for the two event loops, not the link. */
const LOCAL_DELAY = 2;
const PROBE_INTERVAL = 20;

/** Sizes the windows of the parts that are being read: how far each may be sent ahead of its reader. */
export class Windows {
  private target = FIRST_WINDOW;
  private nextProbe = 0;

  constructor(
    private readonly share: Share,
    private readonly maxTotal: number,
    private readonly pinger: Pinger,
    private readonly clock: Clock,
  ) {}

  /** Trades a part's window for the one that it should have now, of at most `wanted` bytes. */
  resize(current: number, wanted: number): number {
    const { share } = this;
    const room = Math.min(this.maxTotal, share.allowance) - (share.held - current);
    const window = Math.min(wanted, Math.max(Math.min(this.target, Math.floor(room)), MIN_WINDOW));
    share.add(window - current);
    if (wanted > window && current > 0) this.probe();
    return window;
  }

  /** Sizes windows by what arrives in one round trip, with room to grow fourfold in the next. */
  private probe(): void {
    const { pinger, clock } = this;
    if (clock.now() < this.nextProbe) return;
    this.nextProbe = NEVER;
    pinger.ping().listen((error) => {
      if (error !== null) return;
      const { rate, bestRoundTrip } = pinger;
      const needed = Math.max(4 * rate * (bestRoundTrip - LOCAL_DELAY), Math.min(rate * LOCAL_DELAY, LOCAL_WINDOW));
      // One quiet round trip may be chance, so a window only halves.
      this.target = Math.round(Math.min(Math.max(needed, this.target / 2, SLOW_WINDOW), MAX_WINDOW));
      this.nextProbe = clock.now() + PROBE_INTERVAL;
    });
  }
}
