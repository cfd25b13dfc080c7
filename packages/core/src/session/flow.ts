import { BYTE_BUDGET, EARLY_BYTES, MESSAGE_BUDGET, ProtocolError } from '../protocol.js';
import type { Session } from './session.js';

// Budget goes back in batches: of bytes, this share of what is not held.
const RETURN_SHARE = 1 / 4;
const MIN_RETURN_BYTES = 64 * 1024;
const RETURN_MESSAGES = 1024;

const FIRST_WINDOW = 1024 * 1024;
/** On a slow link a window is only a queue in front of small calls, so it shrinks to this. */
const SLOW_WINDOW = 256 * 1024;
/** Enough for the fastest local link. */
const LOCAL_WINDOW = 2 * 1024 * 1024;
const MAX_WINDOW = 16 * 1024 * 1024;
/** What a part that is being read gets when others hold all of `maxBufferedBytes`, so that it never starves. */
const MIN_WINDOW = 32 * 1024;
/** This much of a round trip is taken for the two event loops, not the link. */
const LOCAL_DELAY = 2;
const PROBE_INTERVAL = 20;

/** The receiver's books for one connection: what the peer may send, and what has not been read. */
export class Flow {
  /** Received bytes that count against the budget and are not released yet. From a base peer, all unread bytes. */
  held = 0;
  private owedBytes = 0;
  private owedMessages = 0;
  private undelivered = 0;
  /** The sum of the windows of the parts that are being read. */
  private windows = 0;
  private targetWindow = FIRST_WINDOW;
  private nextProbe = 0;

  constructor(private readonly session: Session) {}

  /** Early bytes arrived. Unless their part had credit for them, they must fit the budget. */
  hold(size: number, credited: boolean): void {
    this.held += size;
    if (!credited && this.held + this.owedBytes > BYTE_BUDGET && this.session.extended) {
      throw new ProtocolError('The peer sent more bytes than its budget allows');
    }
  }

  /** A whole payload came with its head, and so before any credit. */
  holdPayload(size: number): void {
    if (size > EARLY_BYTES && this.session.extended) throw new ProtocolError('The peer sent a payload with no credit');
    this.hold(size, false);
  }

  release(size: number): void {
    this.held -= size;
    if (this.session.extended) {
      this.owedBytes += size;
      if (this.owedBytes >= Math.max(RETURN_SHARE * (BYTE_BUDGET - this.held), MIN_RETURN_BYTES)) this.returnBudget();
    } else this.session.regulate();
  }

  onMessageArrived(): void {
    if (++this.undelivered + this.owedMessages > MESSAGE_BUDGET && this.session.extended) {
      throw new ProtocolError('The peer sent more messages than its budget allows');
    }
  }

  onMessageDelivered(): void {
    this.undelivered--;
    if (this.session.extended && ++this.owedMessages >= RETURN_MESSAGES) this.returnBudget();
  }

  /** Trades a part's window for the one that it should have now, of at most `wanted` bytes. */
  resizeWindow(current: number, wanted: number): number {
    const room = this.session.limits.maxBufferedBytes - (this.windows - current);
    const window = Math.min(wanted, Math.max(Math.min(this.targetWindow, Math.floor(room)), MIN_WINDOW));
    this.windows += window - current;
    if (wanted > window && current > 0) this.probe();
    return window;
  }

  private returnBudget(): void {
    const { owedBytes: bytes, owedMessages: messages } = this;
    this.owedBytes = this.owedMessages = 0;
    this.session.output.control({ kind: 'budget', bytes, messages });
  }

  /** Sizes windows by what arrives in one round trip, with room to grow fourfold in the next. */
  private probe(): void {
    const { session } = this;
    if (performance.now() < this.nextProbe) return;
    this.nextProbe = Number.POSITIVE_INFINITY;
    const receivedBefore = session.bytesReceived;
    session.pinger.ping().listen((error) => {
      if (error !== null) return;
      const { lastRoundTrip, bestRoundTrip } = session.pinger;
      const rate = (session.bytesReceived - receivedBefore) / lastRoundTrip;
      const needed = Math.max(4 * rate * (bestRoundTrip - LOCAL_DELAY), Math.min(rate * LOCAL_DELAY, LOCAL_WINDOW));
      // One quiet round trip may be chance, so a window only halves.
      this.targetWindow = Math.round(Math.min(Math.max(needed, this.targetWindow / 2, SLOW_WINDOW), MAX_WINDOW));
      this.nextProbe = performance.now() + PROBE_INTERVAL;
    });
  }
}
