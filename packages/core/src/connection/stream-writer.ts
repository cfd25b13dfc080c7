import { isOwnAnswer, SocketyError } from '../errors.js';
import { clock } from '../platform.js';
import type { Piece, Source } from '../session/send/content.js';
import { Bell } from '../support/bell.js';
import { ChunkBuffer, SMALL_CHUNK } from '../support/chunk-buffer.js';

export type Callback = (error?: Error | null) => void;

/** Small writes are copied together and accepted at once, until this much of them waits. */
const MAX_GATHERED = 256 * 1024;

/** Hands what a program writes to a stream to the channel that sends it. The runtime's own stream type wraps it. */
export class StreamWriter implements Source {
  /** Told if the stream fails before its end. */
  onFail: ((error: SocketyError) => void) | null = null;
  /** Says whether the program has ended the stream, though that end may still wait behind its writes. */
  isEnding: (() => boolean) | null = null;
  private closed = false;
  private readonly chunks = new ChunkBuffer();
  private last = false;
  /** Whether a chunk is still the writer's own, and so must leave before its write counts as done. */
  private borrowed = false;
  /** The write that waits for the piece that is gathering, and the one for each piece that is leaving. */
  private waiting: Callback | null = null;
  private readonly leaving: (Callback | null)[] = [];
  private readonly changed = new Bell();

  constructor(private readonly owner: { fail(error: SocketyError): void }) {}

  get unfinished(): boolean {
    return !this.last && this.isEnding?.() !== true;
  }

  add(chunk: Buffer): void {
    if (chunk.length > 0) this.chunks.push(chunk);
    if (chunk.length >= SMALL_CHUNK) this.borrowed = true;
  }

  /** Calls back once more may be added. */
  accept(callback: Callback): void {
    this.changed.ring();
    if (this.last || this.borrowed || this.chunks.size >= MAX_GATHERED) this.waiting = callback;
    else callback();
  }

  end(callback: Callback): void {
    this.last = true;
    this.accept(callback);
  }

  /** The program has given the stream up, and with it the message. */
  abort(cause: unknown): void {
    if (!this.closed) this.owner.fail(abortReason(cause));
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
    this.closed = true;
    if (error === null) return;
    this.chunks.takeAll();
    this.onFail?.(error);
    for (const callback of [...this.leaving.splice(0), this.waiting]) finishWrite(callback, error);
    this.waiting = null;
  }
}

// On a tick of its own, so that the user's code never runs inside the session's.
function finishWrite(callback: Callback | null, error: Error | null): void {
  if (callback !== null) clock.atTickEnd(callback, error);
}

function abortReason(cause: unknown): SocketyError {
  if (isOwnAnswer(cause)) return cause;
  if (cause === null || cause === undefined || (cause as Error).name === 'AbortError')
    return new SocketyError('CANCELLED', 'The stream was destroyed by its writer', { cause: cause ?? undefined });
  return new SocketyError('SOURCE_FAILED', 'The source of the stream failed', { cause });
}
