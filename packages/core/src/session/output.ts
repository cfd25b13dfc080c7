import type { SocketyError } from '../errors.js';
import { type Batch, Encoder, type ExtensionPacket, recycle } from '../protocol.js';
import { Latch } from '../support/latch.js';
import type { Link } from './ports.js';

// Flushing early lets the peer start on a batch while this end still encodes the next.
const FLUSH_FRAMES = 64;
const FLUSH_BYTES = 64 * 1024;
/** With fewer calls in flight, a second write costs more than the peer gains by it. */
const MIN_OVERLAPPED = 24;

/** Settles when some bytes have been handed to the operating system. */
export class Written extends Latch<SocketyError> {
  /** When that was, by `performance.now()`. */
  at = Number.POSITIVE_INFINITY;

  override settle(error: SocketyError | null): void {
    if (!this.settled) this.at = performance.now();
    super.settle(error);
  }
}

/** The encoder of one connection, and the batching of what it writes: one system call for many frames. */
export class Output extends Encoder {
  bytesSent = 0;
  /** The batch that the system has not taken yet. While there is one, frames gather here. */
  private stuck: { batch: Batch; size: number; written: Written | null } | null = null;
  private gathering: Written | null = null;
  private frames = 0;
  private requests = 0;
  private scheduled = false;
  private closedBy: SocketyError | null = null;

  constructor(private readonly link: Link) {
    super();
  }

  get blocked(): boolean {
    return this.stuck !== null;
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
    this.link.defer(afterIo);
  }

  /** Lets `schedule` ask again, once the link has answered it. */
  onScheduled(): void {
    this.scheduled = false;
  }

  flush(): void {
    if (this.stuck !== null || (this.size === 0 && this.gathering === null)) return;
    const { size, gathering: written } = this;
    const batch = this.take();
    this.gathering = null;
    this.frames = this.requests = 0;
    if (this.closedBy === null && size > 0) {
      this.bytesSent += size;
      if (!this.link.write(batch.buffers)) {
        this.stuck = { batch, size, written };
        return;
      }
    }
    recycle(batch);
    written?.settle(this.closedBy);
  }

  onDrained(): void {
    const { stuck } = this;
    if (stuck === null) return;
    this.stuck = null;
    recycle(stuck.batch);
    stuck.written?.settle(null);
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
}
