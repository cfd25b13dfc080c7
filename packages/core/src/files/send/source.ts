import { closeSync, fstatSync, lstatSync, openSync, readSync } from 'node:fs';
import { type FileVersion, outwaitStamp, wasRewritten } from '../../node/file-version.js';
import type { Entry, Kind } from '../protocol.js';
import { changed, READ_FLAGS, readPieces } from '../reading.js';
import { EntryFault } from '../report.js';

/** A file, folder or link to send, as it was last measured. */
export class Source implements FileVersion {
  ino = 0;
  size = 0;
  mode = 0;
  nlink = 0;
  mtimeMs = 0;
  ctimeMs = 0;
  /** `wanted` once the receiver has asked for it. */
  state: 'listed' | 'measured' | 'wanted' | 'arrived' | 'failed' = 'listed';

  constructor(
    readonly kind: Kind,
    readonly name: string,
    readonly path: string,
    readonly target?: string,
  ) {}

  get entry(): Entry {
    const { kind, name, size, target } = this;
    const entry = { kind, name, size, mode: this.sentMode, modified: this.mtimeMs };
    return target === undefined ? entry : { ...entry, target };
  }

  /** Windows reports all as writable by everyone, and no folder as searchable. */
  private get sentMode(): number {
    if (process.platform !== 'win32') return this.mode & 0o1777;
    return this.kind === 'folder' ? 0o755 : this.mode & 0o644;
  }

  // The fields are copied, since a `Stats` with its four dates takes several times the memory.
  measure(): void {
    const stats = lstatSync(this.path);
    if (this.kind === 'file') {
      if (!stats.isFile()) throw new EntryFault('it is no longer a file');
      this.size = stats.size;
    }
    this.ino = stats.ino;
    this.mode = stats.mode;
    this.nlink = stats.nlink;
    this.mtimeMs = stats.mtimeMs;
    this.ctimeMs = stats.ctimeMs;
  }

  /** Measures a file again before it is read, since it may have been written meanwhile. */
  async refresh(): Promise<void> {
    this.measure();
    await outwaitStamp(this);
  }

  /** Reads a small file whole. Null if it is no longer as it was measured. */
  readWhole(): Buffer | null {
    const descriptor = openSync(this.path, READ_FLAGS);
    try {
      // A byte past the end shows a file that holds more than it says, as those in /proc do.
      const bytes = Buffer.allocUnsafe(this.size + 1);
      if (readSync(descriptor, bytes, 0, bytes.length, 0) !== this.size) return null;
      return wasRewritten(this, fstatSync(descriptor)) ? null : bytes.subarray(0, this.size);
    } finally {
      closeSync(descriptor);
    }
  }

  /** Reads from `offset` on, and fails in place of ending if the file is no longer as it was measured. */
  async *readFrom(offset: number, signal: AbortSignal): AsyncGenerator<Buffer> {
    yield* readPieces(this.path, offset, this.size, signal);
    if (wasRewritten(this, lstatSync(this.path))) throw changed();
  }
}
