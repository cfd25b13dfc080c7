import { unlink } from 'node:fs/promises';
import { posix } from 'node:path';
import { describe } from '../../errors.js';
import type { IncomingFile } from '../../index.js';
import { SocketyError } from '../../index.js';
import { isReserved } from '../names.js';
import type { Receipt } from '../protocol.js';
import type { Failure, Tally } from '../report.js';
import type { Store } from './delivery.js';

/** Serves a sender of version 0.1, which gives only bytes and empty folders, and cannot resume. */
export class PlainDelivery {
  private readonly running = new Set<Promise<unknown>>();
  private readonly arriving = new Set<IncomingFile>();

  constructor(
    private readonly store: Store,
    private readonly tally: Tally,
  ) {}

  /** One file that fails does not stop the others. */
  async take(files: readonly IncomingFile[], kind: 'file' | 'folder'): Promise<Receipt> {
    const saving = Promise.all(files.map((file) => this.save(file, kind)));
    this.running.add(saving);
    const causes = (await saving).filter((cause) => cause !== null);
    this.running.delete(saving);
    return { failed: causes.length, cause: causes[0] ?? null };
  }

  /** Resolves once no temporary file is left. */
  async close(): Promise<Failure[]> {
    for (const file of this.arriving) file.destroy();
    await Promise.all(this.running);
    return [];
  }

  /** Gives why it failed, or null. */
  private async save(file: IncomingFile, kind: 'file' | 'folder'): Promise<string | null> {
    const { root, overwrite } = this.store;
    const entry = { kind, name: kind === 'file' ? file.name : posix.dirname(file.name), size: file.size };
    this.arriving.add(file);
    try {
      if (isReserved(file.name.replaceAll('\\', '/')))
        throw new SocketyError('BAD_FILE_NAME', `${JSON.stringify(file.name)} is a name for unfinished files`);
      // Saving a placeholder makes its folder under the same checks as any file, and never replaces one.
      const path = await file.saveTo(root, { overwrite: overwrite && kind === 'file' });
      if (kind === 'folder') await unlink(path);
      this.tally.settle(entry, { state: 'copied' });
      this.tally.advance(file.size);
      return null;
    } catch (error) {
      file.destroy();
      const code = error instanceof SocketyError ? error.code : 'SAVE_FAILED';
      this.tally.settle(entry, { state: 'failed', code, message: describe(error) });
      return describe(error);
    } finally {
      this.arriving.delete(file);
    }
  }
}
