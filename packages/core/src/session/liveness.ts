import { SocketyError } from '../errors.js';
import type { Session } from './session.js';

/** Beats in a timeout. A heartbeat goes out at least every second beat. */
const BEATS = 6;
const MIN_BEAT = 5;
/** Another implementation drops a connection that is silent for 60 s. */
const MAX_BEAT = 15_000;
/** That one beats only every 45 s. */
const BASE_PEER_FACTOR = 4;

/** Sends heartbeats when there is nothing else to send, and notices a peer that has gone silent. */
export class Liveness {
  private beat = MAX_BEAT;
  private lastBeat = Math.floor(performance.now());
  /** Counted in beats, not by the clock, so that a blocked event loop here is not held against the peer. */
  private silence = 0;
  private received = 0;
  private sent = 0;

  constructor(private readonly session: Session) {
    this.onPeerPatience(session.limits.deadPeerTimeout);
  }

  get nextBeat(): number {
    return this.lastBeat + this.beat;
  }

  onPeerPatience(patience: number): void {
    this.beat = Math.min(this.beat, Math.max(Math.floor(patience / BEATS), MIN_BEAT));
    this.session.sweeper.wakeBy(this.nextBeat);
  }

  onBeat(now: number): void {
    const { session } = this;
    const { output } = session;
    this.lastBeat = Math.floor(now);
    if (!session.opened) return;
    // While paused we cannot hear the peer, so it counts as alive for as long as it takes our bytes.
    const alive = session.paused
      ? !output.blocked || output.bytesSent !== this.sent
      : session.bytesReceived !== this.received;
    this.silence = alive ? 0 : this.silence + this.beat;
    this.received = session.bytesReceived;

    const timeout = session.limits.deadPeerTimeout * (session.extended ? 1 : BASE_PEER_FACTOR);
    if (this.silence > 0 && this.silence + 2 * this.beat > timeout) {
      session.fail(new SocketyError('CONNECTION_CLOSED', `The peer is silent, past deadPeerTimeout: ${timeout} ms`));
      return;
    }
    if (output.bytesSent === this.sent && output.backlog === 0) {
      output.heartbeat();
      output.flush();
    }
    this.sent = output.bytesSent;
  }
}
