import { SocketyError } from 'sockety';
import type { Random } from '../random.js';
import type { Alarm, Clock } from './clock.js';
import { isContent } from './content.js';
import type { LinkedConnection, Transport } from './internals.js';
import type { WirePlan } from './plan.js';

const LINGER = 1000;
const TLS_RECORD = 16 * 1024;

/** Sees each buffer that a session writes, and returns what the network carries in its place. */
export type Filter = (bytes: Buffer) => Buffer;

/** One end of a TCP connection in memory, with a kernel buffer, delays, and reads of any size. */
export class Socket implements Transport {
  readonly address = 'a simulated peer';
  other!: Socket;
  closed = false;
  /** Whether the network drops all that this end sends. */
  muted = false;
  private connection!: LinkedConnection;
  /** What the kernel has not taken yet. It is still the session's memory, so a slab reused too soon shows. */
  private unsent: Buffer[] = [];
  private readonly inFlight: Buffer[] = [];
  private inFlightSize = 0;
  private blocked = false;
  private paused = false;
  private ended = false;
  private endDelivered = false;
  private moving = false;
  private timer: Alarm | null = null;

  constructor(
    private readonly clock: Clock,
    private readonly random: Random,
    private readonly plan: WirePlan,
    private readonly filter: Filter,
  ) {}

  /** Whether this end has nothing more to do. One that is cut off from its peer has yet to find that out. */
  get idle(): boolean {
    const cutOff = this.muted || this.other.closed;
    return this.closed || (!this.ended && !cutOff && this.inFlightSize + this.connection.queuedBytes === 0);
  }

  attach(connection: LinkedConnection): void {
    this.connection = connection;
    this.clock.after(this.plan.connectDelay, () => this.closed || connection.session.start());
  }

  write(buffers: Uint8Array[]): boolean {
    if (this.ended) return false;
    for (const { buffer, byteOffset, length } of buffers) {
      const bytes = this.filter(Buffer.from(buffer, byteOffset, length));
      if (bytes.length > 0) this.unsent.push(bytes);
    }
    this.fillKernel();
    this.blocked = this.unsent.length > 0;
    this.move();
    if (this.plan.secure && !this.blocked) this.reportDrained();
    return !this.blocked && !this.plan.secure;
  }

  setPaused(paused: boolean): void {
    this.paused = paused;
    this.other.move();
  }

  end(): void {
    if (this.closed) return;
    this.ended = true;
    this.setTimer(LINGER, () => this.destroy());
    this.setPaused(false);
    this.move();
  }

  destroy(): void {
    this.clock.cancel(this.timer);
    if (this.closed) return;
    this.closed = this.ended = true;
    this.unsent = [];
    this.move();
    this.setPaused(false);
    this.clock.after(0, () => this.connection.onSocketClosed());
  }

  /** As when a reset arrives: what this end has not read is lost. */
  reset(): void {
    this.onLost(new Error('ECONNRESET'));
    this.destroy();
  }

  private setTimer(delay: number, run: () => void): void {
    this.clock.cancel(this.timer);
    this.timer = this.clock.after(delay, run, true);
  }

  private onLost(cause: Error | undefined): void {
    this.connection.session.lost(new SocketyError('CONNECTION_CLOSED', 'The peer closed the connection', { cause }));
    this.end();
  }

  private fillKernel(): void {
    while (this.unsent.length > 0 && this.inFlightSize < this.plan.capacity) {
      const bytes = takeFirst(this.unsent, this.plan.capacity - this.inFlightSize);
      this.inFlight.push(isContent(bytes) ? bytes : Buffer.from(bytes));
      this.inFlightSize += bytes.length;
    }
  }

  private move(): void {
    if (this.moving || (this.inFlightSize === 0 && (!this.ended || this.endDelivered))) return;
    this.moving = true;
    this.clock.after(this.random.between(0, this.plan.maxDelay), () => {
      this.moving = false;
      if (this.muted || this.other.paused) return;
      // The dialler is connected before the first byte can reach it.
      if (this.clock.now > this.other.plan.connectDelay) this.deliver();
      this.move();
    });
  }

  private deliver(): void {
    const { other } = this;
    if (this.inFlightSize === 0) {
      this.endDelivered = true;
      other.onLost(undefined);
      if (other.endDelivered) for (const socket of [this, other]) socket.destroy();
      return;
    }
    const chunk = this.read();
    if (other.closed) this.reset();
    else for (const piece of this.cut(chunk)) if (!other.closed) other.connection.session.receive(piece);
    this.fillKernel();
    if (!this.blocked || this.unsent.length > 0 || this.ended) return;
    this.reportDrained();
    this.blocked = false;
  }

  private reportDrained(): void {
    this.clock.after(0, () => this.closed || this.connection.session.drained());
  }

  /** The chunks in which one read reaches the session, all in the same tick. */
  private *cut(bytes: Buffer): Generator<Buffer> {
    const { maxChunks, secure } = this.plan;
    for (let at = 0, left = maxChunks; at < bytes.length; left--) {
      const size = left > 1 ? this.random.between(1, bytes.length - at) : bytes.length - at;
      const chunk = bytes.subarray(at, at + (secure ? Math.min(size, TLS_RECORD) : size));
      at += chunk.length;
      yield chunk;
    }
  }

  private read(): Buffer {
    const { random, inFlight } = this;
    const size = Math.min(random.between(1, random.chance(0.2) ? 24 : this.plan.maxRead), this.inFlightSize);
    const pieces: Buffer[] = [];
    for (let left = size; left > 0; left -= pieces[pieces.length - 1].length) pieces.push(takeFirst(inFlight, left));
    this.inFlightSize -= size;
    return pieces.length === 1 ? pieces[0] : Buffer.concat(pieces, size);
  }
}

/** Removes the first buffer, or its first `most` bytes. */
function takeFirst(buffers: Buffer[], most: number): Buffer {
  const [first] = buffers;
  if (first.length <= most) buffers.shift();
  else buffers[0] = first.subarray(most);
  return first.subarray(0, most);
}
