import type { Writable } from 'node:stream';
import type { SocketyError } from '../errors.js';
import type { Piece, Source } from '../session/content.js';
import { Bell } from '../support/bell.js';
import { ChunkBuffer, SMALL_CHUNK } from '../support/chunk-buffer.js';

export type Callback = (error?: Error | null) => void;

/** Small writes are copied together and accepted at once, until this much of them waits. */
const MAX_GATHERED = 256 * 1024;

/** Hands what a Writable is given to a transfer. */
export class WriterSource implements Source {
  ended = false;
  private readonly chunks = new ChunkBuffer();
  private last = false;
  /** Whether a chunk is still the writer's own, and so must leave before its write counts as done. */
  private borrowed = false;
  /** The write that waits for the piece that is gathering, and the one for each piece that is leaving. */
  private waiting: Callback | null = null;
  private readonly leaving: (Callback | null)[] = [];
  private readonly changed = new Bell();

  constructor(private readonly stream: Writable) {}

  add(chunk: Buffer): void {
    if (chunk.length > 0) this.chunks.push(chunk);
    if (chunk.length >= SMALL_CHUNK) this.borrowed = true;
  }

  accept(callback: Callback): void {
    this.changed.ring();
    if (this.last || this.borrowed || this.chunks.size >= MAX_GATHERED) this.waiting = callback;
    else callback();
  }

  end(callback: Callback): void {
    this.last = true;
    this.accept(callback);
  }

  async pull(): Promise<Piece> {
    while (this.chunks.size === 0 && !this.last) await this.changed.wait();
    this.leaving.push(this.waiting);
    this.waiting = null;
    this.borrowed = false;
    return { chunks: this.chunks.takeAll(), last: this.last };
  }

  onWritten(): void {
    finishWrite(this.leaving.shift() ?? null, null);
  }

  close(error: SocketyError | null): void {
    this.ended = true;
    if (error === null) return;
    this.chunks.takeAll();
    this.stream.destroy(error);
    for (const callback of [...this.leaving.splice(0), this.waiting]) finishWrite(callback, error);
    this.waiting = null;
  }
}

// On a tick of its own, so that the user's code never runs inside the session's.
function finishWrite(callback: Callback | null, error: Error | null): void {
  if (callback !== null) process.nextTick(callback, error);
}
