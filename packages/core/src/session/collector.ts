import { SocketyError } from '../errors.js';
import { ChunkBuffer } from '../support/chunk-buffer.js';
import { Deferred } from '../support/deferred.js';
import { type Place, Queue } from '../support/queue.js';
import type { InPart, PartReader } from './in-part.js';

/** In payloads of the largest size: once this much is half collected, only the oldest collector goes on. */
const SOFT_LIMIT = 4;
/** A base peer cannot be made to finish one payload first. Past this, the payload that is arriving fails. */
const HARD_LIMIT = 16;
const MIN_LIMIT_UNIT = 16 * 1024 * 1024;

/** The buffer is allocated once this share of the payload has come, so a declaration alone takes no memory. */
const EARNEST = 1 / 16;

/** The payloads that one connection is collecting in memory, oldest first. */
export class Collectors {
  readonly all = new Queue<Collector>();
  readonly paused = new Set<Collector>();
  bytes = 0;
  readonly unit: number;

  constructor(maxPayloadSize: number) {
    this.unit = Math.max(maxPayloadSize, MIN_LIMIT_UNIT);
  }

  get oldest(): Collector | undefined {
    return this.all.peek();
  }
}

/** Reads a whole payload into one buffer. */
export class Collector implements PartReader {
  readonly begun = true;
  private readonly result = new Deferred<Buffer>();
  private early: ChunkBuffer | null = null;
  private buffer: Buffer | null = null;
  private size = 0;
  private place: Place<Collector> | null = null;

  constructor(
    private readonly part: InPart,
    private readonly group: Collectors,
  ) {}

  start(): Promise<Buffer> {
    this.place = this.group.all.push(this);
    this.part.reader = this;
    this.part.read();
    return this.result.promise;
  }

  onBytes(bytes: Buffer): boolean {
    const { group, part } = this;
    this.append(bytes);
    group.bytes += bytes.length;
    if (group.bytes <= SOFT_LIMIT * group.unit || group.oldest === this || this.size === part.size) return true;
    if (part.arrival.session.extended) {
      group.paused.add(this);
      return false;
    }
    if (group.bytes <= HARD_LIMIT * group.unit) return true;
    part.discard(new SocketyError('LIMIT_EXCEEDED', `Unfinished payloads exceed ${HARD_LIMIT} times maxPayloadSize`));
    return false;
  }

  onEnd(): void {
    this.leave();
    this.result.resolve(this.buffer as Buffer);
  }

  onFail(error: SocketyError): void {
    this.leave();
    this.early = this.buffer = null;
    this.result.reject(error);
  }

  // Copying each chunk as it comes, while it is in the processor's cache, beats joining them all at the end.
  private append(bytes: Buffer): void {
    const at = this.size;
    this.size += bytes.length;
    if (this.size < EARNEST * this.part.size) {
      this.early ??= new ChunkBuffer();
      this.early.push(bytes);
    } else if (this.buffer === null) {
      this.buffer = Buffer.allocUnsafe(this.part.size);
      let filled = 0;
      for (const chunk of [...(this.early?.takeAll() ?? []), bytes]) filled += chunk.copy(this.buffer, filled);
    } else this.buffer.set(bytes, at);
  }

  private leave(): void {
    const { group } = this;
    group.bytes -= this.size;
    if (this.place !== null) group.all.remove(this.place);
    this.place = null;
    group.paused.delete(this);
    if (group.paused.size > 0) queueMicrotask(() => this.resumeOthers());
  }

  private resumeOthers(): void {
    const { group } = this;
    for (const other of [...group.paused]) {
      if (group.bytes > SOFT_LIMIT * group.unit && other !== group.oldest) continue;
      if (group.paused.delete(other)) other.part.read();
    }
  }
}
