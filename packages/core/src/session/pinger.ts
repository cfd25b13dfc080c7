import type { SocketyError } from '../errors.js';
import { Latch } from '../support/latch.js';
import type { Clock } from './ports.js';
import type { Output } from './send/output.js';

/** Measures the round trip, in milliseconds. Callers share the one ping that is under way. */
export class Pinger {
  lastRoundTrip = Number.POSITIVE_INFINITY;
  bestRoundTrip = Number.POSITIVE_INFINITY;
  /** The bytes a millisecond that arrived during the last round trip. */
  rate = 0;
  private answer: Latch<SocketyError> | null = null;
  private token = 0;
  private sentAt = 0;
  private receivedBefore = 0;

  constructor(
    private readonly output: Output,
    private readonly clock: Clock,
    private readonly traffic: { readonly bytesReceived: number },
  ) {}

  get idle(): boolean {
    return this.answer === null;
  }

  ping(): Latch<SocketyError> {
    if (this.answer !== null) return this.answer;
    const answer = new Latch<SocketyError>();
    this.answer = answer;
    this.token = (this.token + 1) >>> 0;
    this.sentAt = this.clock.now();
    this.receivedBefore = this.traffic.bytesReceived;
    this.output.control({ kind: 'ping', token: this.token });
    return answer;
  }

  /** Returns false if no ping with that token is under way. */
  onPong(token: number): boolean {
    const { answer } = this;
    if (answer === null || token !== this.token) return false;
    this.answer = null;
    this.lastRoundTrip = this.clock.now() - this.sentAt;
    this.rate = (this.traffic.bytesReceived - this.receivedBefore) / Math.max(this.lastRoundTrip, 0.01);
    this.bestRoundTrip = Math.min(this.bestRoundTrip, this.lastRoundTrip);
    answer.settle(null);
    return true;
  }

  fail(error: SocketyError): void {
    this.answer?.settle(error);
  }
}
