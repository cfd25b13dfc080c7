import type { FileHandle } from 'node:fs/promises';
import { ignore } from '../support/deferred.js';
import { Gate } from '../support/gate.js';

// However many files are under way, and however they stall, the process holds at most 64 descriptors for them.
const operations = new Gate(32);
let spareKept = 32;

/** A file on disk that is read or written in steps, and stays open between them only if descriptors allow. */
export class DiskFile {
  private kept: FileHandle | null = null;
  private pending: Promise<unknown> = Promise.resolve();

  constructor(private readonly open: () => Promise<FileHandle>) {}

  /** Runs one step, after those before it. With `last`, the file is closed afterwards. */
  step<Result>(last: boolean, work: (handle: FileHandle) => Promise<Result>): Promise<Result> {
    const result = this.pending.then(() => operations.run(() => this.run(last, work)));
    this.pending = result.catch(ignore);
    return result;
  }

  /** Closes the file once the steps under way are over. */
  async close(): Promise<void> {
    await this.pending;
    await this.takeKept()?.close().catch(ignore);
  }

  private async run<Result>(last: boolean, work: (handle: FileHandle) => Promise<Result>): Promise<Result> {
    const handle = this.takeKept() ?? (await this.open());
    let keep = false;
    try {
      const result = await work(handle);
      keep = !last && spareKept > 0;
      return result;
    } finally {
      if (keep) {
        spareKept--;
        this.kept = handle;
      } else await handle.close();
    }
  }

  private takeKept(): FileHandle | null {
    const { kept } = this;
    this.kept = null;
    if (kept !== null) spareKept++;
    return kept;
  }
}

/** A full disk shows first as a short write, and only then as an error. */
export async function writeAll(handle: FileHandle, chunks: readonly Uint8Array[]): Promise<void> {
  if (chunks.length === 0) return;
  const { bytesWritten } = await handle.writev(chunks);
  const size = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
  if (bytesWritten < size) await handle.writeFile(Buffer.concat(chunks).subarray(bytesWritten));
}
