import { mkdirSync } from 'node:fs';
import { unlink } from 'node:fs/promises';
import { posix } from 'node:path';
import { type IncomingFile, SocketyError } from '../../index.js';
import { isReserved, parentOf } from '../names.js';
import type { Receipt, Settled } from '../protocol.js';
import { EntryFault, type Failure, failure, type Tally } from '../report.js';
import type { Store } from './delivery.js';
import { Folders } from './folders.js';
import { syncFile, syncFolder } from './syncing.js';
import { Trail } from './trail.js';

const PROGRESS_INTERVAL = 100;

/** Serves a sender of version 0.1, which gives only bytes and empty folders, and cannot resume. */
export class PlainDelivery {
  private readonly running = new Set<Promise<unknown>>();
  /** With the bytes of each that have been counted. */
  private readonly arriving = new Map<IncomingFile, number>();
  private readonly trail: Trail;
  private readonly counting = setInterval(() => {
    for (const file of this.arriving.keys()) this.count(file);
  }, PROGRESS_INTERVAL).unref();

  constructor(
    private readonly store: Store,
    private readonly tally: Tally,
  ) {
    this.trail = new Trail(store.root);
  }

  /** One file that fails does not stop the others. */
  async take(files: readonly IncomingFile[], kind: 'file' | 'folder'): Promise<Receipt> {
    const saving = Promise.all(files.map((file) => this.receive(file, kind)));
    this.running.add(saving);
    const failures = (await saving).filter((outcome) => outcome.state === 'failed');
    this.running.delete(saving);
    this.tally.announce();
    return { failed: failures.length, cause: failures[0]?.message ?? null };
  }

  /** Resolves once no temporary file is left. */
  async close(): Promise<Failure[]> {
    clearInterval(this.counting);
    for (const file of this.arriving.keys()) file.destroy();
    await Promise.all(this.running);
    this.trail.end(false);
    return [];
  }

  private async receive(file: IncomingFile, kind: 'file' | 'folder'): Promise<Settled> {
    const name = posix.normalize(process.platform === 'win32' ? file.name.replaceAll('\\', '/') : file.name);
    let outcome: Settled = { state: 'copied' };
    this.arriving.set(file, 0);
    try {
      await this.save(file, name, kind);
    } catch (error) {
      file.destroy();
      const described = error instanceof SocketyError;
      outcome = described
        ? { state: 'failed', code: error.code, message: error.message }
        : failure(name, 'saved', error);
    }
    this.count(file);
    this.arriving.delete(file);
    this.tally.settle({ kind, name: kind === 'file' ? file.name : parentOf(name), size: file.size }, outcome);
    return outcome;
  }

  private async save(file: IncomingFile, name: string, kind: 'file' | 'folder'): Promise<void> {
    const { root, overwrite, sync } = this.store;
    if (isReserved(name)) throw new EntryFault('the receiver uses such names for unfinished files', 'BAD_FILE_NAME');
    mkdirSync(root, { recursive: true });
    this.trail.add(parentOf(name));
    // Saving a placeholder makes its folder under the same checks as any file, and never replaces one.
    const path = await file.saveTo(root, { overwrite: overwrite && kind === 'file' });
    if (kind === 'folder') await unlink(path);
    else if (sync) await syncFile(path);
    for (let step = name; sync && step !== ''; step = parentOf(step))
      await syncFolder(new Folders(root).pathOf(parentOf(step)));
  }

  private count(file: IncomingFile): void {
    const moved = file.bytesRead - (this.arriving.get(file) ?? 0);
    this.arriving.set(file, file.bytesRead);
    if (moved > 0) this.tally.advance(moved, { name: file.name, position: file.bytesRead });
  }
}
