import { constants } from 'node:fs';
import { chmod, type FileHandle, open, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { DiskFile, writeAll } from '../../node/disk-file.js';
import { OWNER_ONLY } from '../../node/placing.js';
import { ignore } from '../../support/deferred.js';
import { readPieces } from '../reading.js';
import { EntryFault } from '../report.js';
import { hasLeft, NOBODY, newName, thisProcess } from './stored-names.js';
import type { StoredFile } from './sweep.js';

/** How much gathers while a write is under way. */
const WRITE_BUFFER = 1024 * 1024;

const { O_WRONLY, O_APPEND, O_CREAT, O_EXCL, O_NOFOLLOW } = constants;

/** The start of a large file. It never has two writers at once, so two senders cannot mix. */
export class PartialFile {
  readonly path: string;
  /** The bytes in it. */
  length = 0;
  private exists = false;

  constructor(
    private readonly folder: string,
    private readonly key: string,
  ) {
    this.path = join(folder, newName({ type: 'part', key, owner: thisProcess() }));
  }

  /** Starts from an earlier file: takes it if its writer is known to be gone, and copies it otherwise. */
  async adopt({ path, owner, stats }: StoredFile, signal: AbortSignal): Promise<void> {
    const isOurs = stats.nlink === 1 && stats.uid === (process.geteuid?.() ?? stats.uid);
    if (isOurs && hasLeft(owner)) {
      // Of two that try, one fails.
      await rename(path, this.path);
      this.exists = true;
      this.length = stats.size;
      await chmod(this.path, OWNER_ONLY).catch(ignore);
    } else await this.append(readPieces(path, 0, stats.size, signal), 0, signal, ignore);
  }

  /** Cuts it to `offset` bytes, and adds what `bytes` gives. */
  async append(
    bytes: Readable | AsyncIterable<Buffer>,
    offset: number,
    signal: AbortSignal,
    onWritten: (count: number) => void,
  ): Promise<void> {
    if (offset > this.length) throw new EntryFault('what was kept of it is gone');
    await this.using((handle) => handle.truncate(offset));
    this.length = offset;
    const file = new DiskFile(() => this.open(O_APPEND));
    const write = async (chunks: Buffer[]): Promise<void> => {
      await file.step(false, (handle) => writeAll(handle, chunks));
      const count = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
      this.length += count;
      onWritten(count);
    };
    const sink = new Writable({
      highWaterMark: WRITE_BUFFER,
      writev: (writes, done) => write(writes.map(({ chunk }) => chunk)).then(() => done(), done),
    });
    try {
      await pipeline(bytes, sink, { signal });
    } finally {
      await file.close();
    }
  }

  using<Result>(work: (handle: FileHandle) => Promise<Result>): Promise<Result> {
    return new DiskFile(() => this.open(0)).step(true, work);
  }

  /** Leaves it for whoever comes next. If that fails, they copy it. */
  async keep(): Promise<void> {
    await rename(this.path, join(this.folder, newName({ type: 'part', key: this.key, owner: NOBODY }))).catch(ignore);
  }

  async discard(): Promise<void> {
    await rm(this.path, { force: true }).catch(ignore);
  }

  private async open(flags: number): Promise<FileHandle> {
    const handle = await open(
      this.path,
      O_WRONLY | O_NOFOLLOW | flags | (this.exists ? 0 : O_CREAT | O_EXCL),
      OWNER_ONLY,
    );
    this.exists = true;
    return handle;
  }
}
