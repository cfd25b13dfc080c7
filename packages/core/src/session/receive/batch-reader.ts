import type { SocketyError } from '../../errors.js';
import { Bell } from '../../support/bell.js';
import { ChunkBuffer } from '../../support/chunk-buffer.js';
import type { Piece, Source } from '../send/content.js';
import type { PartReader, ReadablePart } from './inbound-part.js';

/** Reads a part in batches, each as large as has arrived since the last was taken. */
export class BatchReader implements PartReader, Source {
  readonly begun = true;
  private readonly chunks = new ChunkBuffer();
  private ended = false;
  private readonly changed = new Bell();

  constructor(
    private readonly part: ReadablePart,
    /** The most that gathers while its taker is busy with the batch before. */
    private readonly batchSize: number = 1024 * 1024,
  ) {
    part.reader = this;
  }

  async pull(): Promise<Piece> {
    const { part } = this;
    part.read();
    while (this.chunks.size === 0 && !this.ended && part.error === null) {
      await this.changed.wait();
    }
    if (part.error !== null) throw part.error;
    const batch = { chunks: this.chunks.takeAll(), last: this.ended };
    part.read();
    return batch;
  }

  close(error: SocketyError | null): void {
    if (error !== null) this.part.discard(error);
  }

  onBytes(bytes: Buffer): boolean {
    this.chunks.push(bytes);
    this.changed.ring();
    return this.chunks.size < this.batchSize;
  }

  onEnd(): void {
    this.ended = true;
    this.changed.ring();
  }

  onFail(): void {
    this.changed.ring();
  }
}
