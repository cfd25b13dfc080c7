import { type Batch, Encoder, type ExtensionPacket, recycle } from '@sockety/protocol-spec';
import type { SocketyError } from '../../errors.js';
import { Latch } from '../../support/latch.js';
import type { Share } from '../load/quota.js';
import { type Clock, type Link, NEVER } from '../ports.js';

// Flushing early lets the peer start on a batch while this end still encodes the next.
const FLUSH_FRAMES = 64;
const FLUSH_BYTES = 64 * 1024;
/** With fewer calls in flight, a second write costs more than the peer gains by it. */
const MIN_OVERLAPPED = 24;

/** Settles when some bytes have been handed to the operating system. */
export class Written extends Latch<SocketyError> {
  /** For a batch: when that was, by the clock's `now()`. */
  at = NEVER;

  static already(error: SocketyError | null): Written {
    const written = new Written();
    written.settle(error);
    return written;
  }
}

/** Who writes what is due, and then calls `flush()`. */
export interface Flusher {
  onFlushDue(): void;
}

const callFlusher = (flusher: Flusher): void => flusher.onFlushDue();

/** The encoder of one connection, and the batching of what it writes: one system call for many frames. */
export class Output extends Encoder {
  bytesSent = 0;
  /** Whether the flusher is about to be called. */
  scheduled = false;
  /** The batch that the system has not taken yet. While there is one, frames gather here. */
  private stuck: { batch: Batch; size: number; written: Written | null; since: number } | null = null;
  private gathering: Written | null = null;
  private frames = 0;
  private requests = 0;
  /** The part of the backlog that counts against the share. */
  private charged = 0;
  private closedBy: SocketyError | null = null;

  constructor(
    private readonly link: Pick<Link, 'write'>,
    private readonly clock: Clock,
    private readonly share: Share,
    private readonly flusher: Flusher,
  ) {
    super();
  }

  get blocked(): boolean {
    return this.stuck !== null;
  }

  /** Since when the system has taken nothing; never, if it takes all that it is given. */
  get blockedSince(): number {
    return this.stuck?.since ?? NEVER;
  }

  /** The bytes that the system has not taken yet. */
  get backlog(): number {
    return this.size + (this.stuck?.size ?? 0);
  }

  /** Shared by all that is encoded until the next flush. Take it before `commit()`. */
  get written(): Written {
    this.gathering ??= new Written();
    return this.gathering;
  }

  /** Follows each frame, or each group of them that belongs together. */
  commit(): void {
    if (++this.frames >= FLUSH_FRAMES || this.size >= FLUSH_BYTES || this.closedBy !== null) this.flush();
    else this.schedule(false);
  }

  /** Commits a request. Once half of the calls in flight wait here, they leave, or the two ends would take turns idling. */
  commitRequest(inFlight: number): void {
    if (2 * ++this.requests >= inFlight && inFlight >= MIN_OVERLAPPED) this.flush();
    else this.commit();
  }

  control(packet: ExtensionPacket): void {
    this.extension(packet);
    this.commit();
  }

  schedule(afterIo: boolean): void {
    if (this.scheduled) return;
    this.scheduled = true;
    if (afterIo) this.clock.afterIo(callFlusher, this.flusher);
    else this.clock.atTickEnd(callFlusher, this.flusher);
  }

  flush(): void {
    if (this.stuck === null && (this.size > 0 || this.gathering !== null)) this.write();
    const backlog = this.stuck === null ? 0 : this.backlog;
    if (backlog !== this.charged) this.share.add(backlog - this.charged);
    this.charged = backlog;
  }

  onDrained(): void {
    const { stuck } = this;
    if (stuck === null) return;
    this.stuck = null;
    this.finish(stuck.batch, stuck.written);
  }

  /** Fails what has not left, and all that is written later. */
  close(error: SocketyError): void {
    const { stuck } = this;
    this.closedBy ??= error;
    // The socket may still be reading its slabs, so they are not recycled.
    this.stuck = null;
    stuck?.written?.settle(error);
    this.flush();
  }

  private write(): void {
    const { size, gathering: written } = this;
    const batch = this.take();
    this.gathering = null;
    this.frames = this.requests = 0;
    if (this.closedBy === null && size > 0) {
      this.bytesSent += size;
      if (!this.link.write(batch.buffers)) {
        this.stuck = { batch, size, written, since: this.clock.now() };
        return;
      }
    }
    this.finish(batch, written);
  }

  private finish(batch: Batch, written: Written | null): void {
    recycle(batch);
    if (written === null) return;
    written.at = this.clock.now();
    written.settle(this.closedBy);
  }
}
