import { chmodSync, lstatSync } from 'node:fs';
import { PERMISSIONS, trySetting } from '../../node/placing.js';
import { Pace } from '../pace.js';
import type { Entry, Settled } from '../protocol.js';
import { type Failure, failure } from '../report.js';
import { isModeOf, modeFor, stampExisting } from './attributes.js';
import type { Policy } from './destination.js';
import { Folders } from './folders.js';
import { syncFolder } from './syncing.js';

const OWNER = 0o700;

/** The folders that a delivery writes into. Each has its mode from the start, but for its owner, and its time last. */
export class OpenFolders {
  private readonly opened = new Map<string, { mode: number; modified: number; made: boolean; size: number }>();

  constructor(
    private readonly root: string,
    private readonly policy: Policy,
  ) {}

  open(entry: Entry, folders: Folders): Settled {
    const { name, modified, size } = entry;
    const missing = !folders.has(name);
    if (this.policy.dryRun) return { state: missing ? 'copied' : 'unchanged' };
    const made = missing && folders.make(name, (entry.mode & PERMISSIONS) | OWNER);
    const path = folders.pathOf(name);
    const current = this.opened.get(name)?.mode ?? lstatSync(path).mode & 0o7777;
    // A new folder keeps the setgid bit that it took from its parent, as `mkdir` would leave it.
    const mode = modeFor(entry, { mode: made ? current | PERMISSIONS : current });
    const set = current === (mode | OWNER) || trySetting(() => chmodSync(path, mode | OWNER));
    this.opened.set(name, { mode, modified, made, size });
    const state = made ? 'copied' : 'unchanged';
    return set && isModeOf(entry, mode) ? { state } : { state, modeDiffers: true };
  }

  /** How many entries a folder is to hold, if this delivery has made it. */
  sizeIfNew(name: string): number | null {
    const folder = this.opened.get(name);
    return folder?.made ? folder.size : null;
  }

  /** Finishes the folders, the innermost first, since an outer one may then bar the way. Gives those that failed. */
  async close(): Promise<Failure[]> {
    const folders = new Folders(this.root);
    const pace = new Pace();
    const failures: Failure[] = [];
    for (const name of [...this.opened.keys()].reverse().concat('')) {
      if (pace.due) await pace.rest();
      try {
        folders.require(name);
        const path = folders.pathOf(name);
        if (this.policy.sync) await syncFolder(path);
        this.finish(name, path);
      } catch (error) {
        failures.push({ name, ...failure(name || '.', 'saved', error) });
      }
    }
    this.opened.clear();
    return failures;
  }

  private finish(name: string, path: string): void {
    const wanted = this.opened.get(name);
    if (wanted === undefined) return;
    const stats = lstatSync(path);
    // Only the owner's extra rights are taken back, since a later transfer may have narrowed the rest.
    stampExisting(path, stats, stats.mode & 0o7777 & (wanted.mode | ~OWNER), wanted.modified);
  }
}
