import { fstatSync } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { SocketyError } from '../errors.js';
import type { Piece, Source } from '../session/send/content.js';
import { harmless } from '../support/deferred.js';
import { DiskFile } from './disk-file.js';
import { type FileVersion, outwaitStamp, wasRewritten } from './file-version.js';

/** Reads a file from disk, one piece ahead, and fails if it has another size than declared or changes meanwhile. */
export class DiskSource implements Source {
  private file: DiskFile | null = null;
  private position = 0;
  private version: FileVersion | null = null;
  private ahead: Promise<Piece> | null = null;

  constructor(
    private readonly path: string,
    private readonly name: string,
    private readonly size: number,
  ) {}

  async pull(wanted: number): Promise<Piece> {
    const piece = await (this.ahead ?? this.read(wanted));
    this.ahead = piece.last || this.file === null ? null : harmless(this.read(wanted));
    return piece;
  }

  close(): void {
    void this.file?.close();
    this.file = this.ahead = null;
  }

  private async read(wanted: number): Promise<Piece> {
    const { position } = this;
    const size = Math.min(wanted, this.size - position);
    const last = position + size === this.size;
    this.position += size;
    this.file ??= new DiskFile(() => open(this.path, 'r'));
    try {
      return { chunks: [await this.file.step(last, (handle) => this.readAt(handle, position, size, last))], last };
    } catch (cause) {
      if (cause instanceof SocketyError) throw cause;
      throw this.failure(`could not be read (${(cause as NodeJS.ErrnoException).code})`, cause);
    }
  }

  private async readAt(handle: FileHandle, position: number, size: number, last: boolean): Promise<Buffer> {
    // An open file's attributes are in memory, so asking for them needs no trip to the thread pool.
    this.version ??= fstatSync(handle.fd);
    if (position === 0 && !last) await outwaitStamp(this.version);
    // A byte past the end shows whether the file has grown.
    const buffer = Buffer.allocUnsafe(last ? size + 1 : size);
    let filled = 0;
    do {
      const { bytesRead } = await handle.read(buffer, filled, buffer.length - filled, position + filled);
      if (bytesRead === 0) break;
      filled += bytesRead;
    } while (filled < size);
    if (filled !== size) throw this.failure(`${filled < size ? 'shrank' : 'grew'} after FileTransfer.fs() measured it`);
    // The last piece is held back, so a file that is half old and half new never looks whole.
    if (last && wasRewritten(this.version, fstatSync(handle.fd))) throw this.failure('changed while it was sent');
    return buffer.subarray(0, size);
  }

  // The message reaches the peer, so the local path stays in the cause.
  private failure(what: string, cause?: unknown): SocketyError {
    return new SocketyError('SOURCE_FAILED', `The file ${JSON.stringify(this.name)} ${what}`, { cause });
  }
}
