import { setMaxListeners } from 'node:events';
import { mkdir } from 'node:fs/promises';
import { type IncomingFile, RemoteError, type SocketyError } from '../../index.js';
import { ignore } from '../../support/deferred.js';
import { parentOf } from '../names.js';
import { Pace } from '../pace.js';
import { type Answer, type Entry, type Offer, type Position, type Put, type Settled, SMALL_FILE } from '../protocol.js';
import { blockSizeFor, hashBlocks, hashFile } from '../reading.js';
import { causeOf, type Failure, type Tally } from '../report.js';
import { COPIED, Destination, type Policy } from './destination.js';
import { answerEach, type Work } from './each.js';
import { fillFolder, MIN_FILES_TO_FILL } from './fill-folder.js';
import { Folders } from './folders.js';
import { OpenFolders } from './open-folders.js';
import type { PartialFile } from './partial-file.js';
import { Partials } from './partials.js';
import { asCount, checkName, demand } from './requests.js';
import { Sweep } from './sweep.js';
import { Trail } from './trail.js';

/** Where and how a receiver saves. */
export interface Store {
  readonly root: string;
  readonly overwrite: boolean;
  readonly sync: boolean;
  readonly keepPartialsFor: number;
}

const WANTED: Answer = { state: 'wanted', kept: 0 };

/** Serves the requests that one connection makes for one transfer. */
export class Delivery {
  private readonly stopping = new AbortController();
  private readonly signal = this.stopping.signal;
  private readonly pace = new Pace(this.signal);
  private readonly running = new Set<Promise<unknown>>();
  private readonly trail: Trail;
  private readonly partials: Partials;
  private readonly openFolders: OpenFolders;
  private closing: Promise<Failure[]> | null = null;

  constructor(
    private readonly store: Store,
    private readonly policy: Policy,
    private readonly tally: Tally,
  ) {
    // Each large file that is under way listens to it.
    setMaxListeners(0, this.signal);
    this.trail = new Trail(store.root);
    this.partials = new Partials(this.trail);
    this.openFolders = new OpenFolders(store.root, policy);
  }

  /** `previous` is the end of the delivery that this one takes over from, whose files it needs. */
  open(previous: Promise<unknown> | undefined): Promise<void> {
    return this.track(async () => {
      await previous;
      if (this.policy.dryRun) return;
      await mkdir(this.store.root, { recursive: true }).catch((error: unknown) => {
        throw new RemoteError('SAVE_FAILED', `The receiver cannot make its folder: ${causeOf(error)}`);
      });
    });
  }

  offer({ entries, totalBytes }: Offer): Promise<Answer[]> {
    this.tally.totalBytes = asCount(totalBytes);
    const folders = new Folders(this.store.root);
    return this.each(entries, (entry) => this.judge(entry, folders));
  }

  async put({ entries, contents }: Put): Promise<Answer[]> {
    this.checkNotDry();
    this.tally.advance(entries.reduce((sum, { size }) => sum + size, 0));
    const folders = new Folders(this.store.root);
    const filled = await this.track(() => this.fillFolders(entries, contents, folders));
    return this.each(entries, (entry, i) =>
      filled[i] ? COPIED : this.destination(entry, folders).placeSmall(contents[i]),
    );
  }

  /** Whatever goes wrong gives no hashes. The file then starts over, and a lasting fault shows there. */
  prove({ entry, offset }: Position): Promise<string[]> {
    this.checkNotDry();
    return this.track(async () => {
      try {
        checkName(entry.name);
        const { path, length } = await this.partials.resume(new Folders(this.store.root), entry.name, this.signal);
        return await hashBlocks(path, Math.min(offset, length), blockSizeFor(entry.size), this.signal);
      } catch {
        this.signal.throwIfAborted();
        return [];
      }
    });
  }

  async append({ entry, offset }: Position, bytes: IncomingFile): Promise<Answer> {
    this.checkNotDry();
    demand(bytes.size === entry.size - offset, 'the rest of the file');
    const [answer] = await this.each([entry], () => this.receiveLarge(entry, offset, bytes));
    return answer;
  }

  /** Stops what is under way, keeps the starts of large files, and finishes the folders. Gives those that failed. */
  close(): Promise<Failure[]> {
    this.closing ??= (async () => {
      this.stopping.abort(new RemoteError('CANCELLED', 'The receiver has ended this transfer'));
      await Promise.allSettled(this.running);
      if (this.policy.dryRun) return [];
      await this.partials.keepAll();
      this.trail.end(this.partials.anyKept);
      await new Sweep(this.store.root, this.store.keepPartialsFor).run();
      return this.openFolders.close();
    })();
    return this.closing;
  }

  private judge(entry: Entry, folders: Folders): Answer | Promise<Answer> {
    if (entry.kind === 'folder') return this.openFolders.open(entry, folders);
    // Nothing was in a folder that has just been made. If something has come since, saving finds it.
    if (entry.kind === 'file' && entry.size <= SMALL_FILE && this.openFolders.sizeIfNew(parentOf(entry.name)) !== null)
      return WANTED;
    const destination = this.destination(entry, folders);
    if (entry.kind === 'link') return destination.placeLink();
    const old = destination.occupant();
    const conclude = (same: boolean): Answer | Promise<Answer> => {
      const hasStart = entry.size > SMALL_FILE && !this.policy.dryRun;
      if (same && old !== undefined) {
        const outcome = destination.confirm(old);
        return hasStart ? this.partials.forget(folders, entry.name).then(() => outcome) : outcome;
      }
      destination.checkReplaceable(old);
      if (!hasStart) return WANTED;
      return this.partials
        .longest(folders, entry.name)
        .then((kept) => ({ state: 'wanted', kept: kept?.stats.size ?? 0 }));
    };
    if (!this.policy.checksum) return conclude(destination.holdsSame(old));
    if (!old?.isFile() || old.size !== entry.size) return conclude(false);
    if (entry.digest === undefined) return { state: 'compare' };
    return hashFile(destination.path, old.size, this.signal).then((digest) => conclude(digest === entry.digest));
  }

  /** Saves in one step each new folder whose files are all in this batch. Tells which entries that has saved. */
  private async fillFolders(
    entries: readonly Entry[],
    contents: readonly Uint8Array[],
    folders: Folders,
  ): Promise<boolean[]> {
    const filled = entries.map(() => false);
    // Windows renames nothing onto a folder.
    if (this.policy.sync || process.platform === 'win32') return filled;
    for (let start = 0, end = 0; start < entries.length; start = end) {
      const folder = parentOf(entries[start].name);
      while (end < entries.length && parentOf(entries[end].name) === folder) end++;
      if (end - start < MIN_FILES_TO_FILL || end - start !== this.openFolders.sizeIfNew(folder)) continue;
      const files = entries.slice(start, end);
      try {
        for (const { name } of files) checkName(name);
        folders.require(folder);
        this.trail.add(parentOf(folder));
        await fillFolder(folders.pathOf(folder), files, contents.slice(start, end), this.pace);
        filled.fill(true, start, end);
      } catch {
        // They are saved one by one, which finds the file at fault.
      }
    }
    return filled;
  }

  private async receiveLarge(entry: Entry, offset: number, bytes: IncomingFile): Promise<Settled> {
    const { name } = entry;
    const folders = new Folders(this.store.root);
    const destination = this.destination(entry, folders);
    const partial = this.partials.take(folders, name);
    try {
      await partial.append(bytes, offset, this.signal, (moved) =>
        this.tally.advance(moved, { name, position: partial.length }),
      );
      // Hours may have passed since the way there was checked.
      const outcome = await this.destination(entry, new Folders(this.store.root)).placeLarge(partial);
      await this.partials.forget(folders, name);
      return outcome;
    } catch (error) {
      await this.setAside(partial, destination, error);
      throw error;
    }
  }

  private async setAside(partial: PartialFile, destination: Destination, error: unknown): Promise<void> {
    let useless = (error as SocketyError).code === 'FILE_EXISTS';
    try {
      // Another sender may have finished it meanwhile.
      useless ||= !this.policy.checksum && destination.holdsSame(destination.occupant());
    } finally {
      await (useless ? partial.discard() : this.partials.keep(partial));
    }
  }

  private destination(entry: Entry, folders: Folders): Destination {
    return new Destination(entry, folders, this.policy, this.trail);
  }

  private each(entries: readonly Entry[], work: Work): Promise<Answer[]> {
    return this.track(() => answerEach(entries, work, this.tally, this.pace, this.signal));
  }

  private track<Result>(work: () => Promise<Result>): Promise<Result> {
    this.signal.throwIfAborted();
    const result = work();
    this.running.add(result);
    void result.catch(ignore).then(() => this.running.delete(result));
    return result;
  }

  private checkNotDry(): void {
    demand(!this.policy.dryRun, 'a transfer that is not a dry run');
  }
}
