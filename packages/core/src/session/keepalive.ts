import type { Clock } from './ports.js';
import type { Output } from './send/output.js';

/** Beats in a timeout. A heartbeat goes out at least every second beat. */
const BEATS = 6;
const MIN_BEAT = 5;
/** So that a peer cannot ask for a flood of heartbeats. */
const MIN_PEER_BEAT = 25;
/** Another implementation drops a connection that is silent for 60 s. */
const MAX_BEAT = 15_000;
/** A process that misses a few beats by less than this many milliseconds was merely busy. */
const MIN_ABSENCE = 500;

/** Sends heartbeats when there is nothing else to send, and notices a peer that has gone silent. */
export class Keepalive {
  private beat: number;
  private lastBeat: number;
  /** When this process was last seen running, by the wall clock. */
  private seenAt: number;
  /** Counted in beats, not by the clock, so that a blocked event loop here is not held against the peer. */
  private silence = 0;
  private received = 0;
  private sent = 0;

  constructor(
    private readonly output: Output,
    private readonly clock: Clock,
    deadPeerTimeout: number,
  ) {
    this.beat = Math.min(Math.max(Math.floor(deadPeerTimeout / BEATS), MIN_BEAT), MAX_BEAT);
    this.lastBeat = Math.floor(clock.now());
    this.seenAt = clock.wallTime();
  }

  get nextBeat(): number {
    return this.lastBeat + this.beat;
  }

  /** A patience of 0 sets no limit. */
  onPeerPatience(patience: number): void {
    if (patience > 0) this.beat = Math.min(this.beat, Math.max(Math.floor(patience / BEATS), MIN_PEER_BEAT));
  }

  /** Whether this process has been blocked or asleep for so long that the peer may have given it up. It says so once. */
  wasAbsent(): boolean {
    const { seenAt } = this;
    this.seenAt = this.clock.wallTime();
    return this.seenAt - seenAt > Math.max((BEATS / 2) * this.beat, MIN_ABSENCE);
  }

  /** Returns false if the peer has been silent for `timeout`. `received` is null while the socket is paused. */
  onBeat(now: number, received: number | null, timeout: number): boolean {
    const { output } = this;
    this.lastBeat = Math.floor(now);
    // While paused we cannot hear the peer, so it counts as alive for as long as it takes our bytes.
    const alive = received === null ? !output.blocked || output.bytesSent !== this.sent : received !== this.received;
    this.silence = alive ? 0 : this.silence + this.beat;
    this.received = received ?? -1;
    if (this.silence > 0 && this.silence + 2 * this.beat > timeout) return false;
    if (output.bytesSent === this.sent && output.backlog === 0) {
      output.heartbeat();
      output.flush();
    }
    this.sent = output.bytesSent;
    return true;
  }
}
