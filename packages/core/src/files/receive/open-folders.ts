import { chmodSync, lstatSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { codeOf, PERMISSIONS, trySetting } from '../../node/placing.js';
import type { Pace } from '../pace.js';
import type { Entry, Settled } from '../protocol.js';
import { type Failure, failure } from '../report.js';
import { isModeOf, modeFor, stampExisting } from './attributes.js';
import type { Policy } from './destination.js';
import { Folders } from './folders.js';

const OWNER = 0o700;

/** The folders that a delivery writes into. Each has its mode from the start, but for its owner, and its time last. */
export class OpenFolders {
  private readonly opened = new Map<string, { mode: number; modified: number; made: boolean }>();

  constructor(
    private readonly root: string,
    private readonly policy: Policy,
  ) {}

  open(entry: Entry, folders: Folders): Settled {
    const { name, modified } = entry;
    const missing = !folders.has(name);
    if (this.policy.dryRun) return { state: missing ? 'copied' : 'unchanged' };
    const made = missing && folders.make(name, OWNER);
    const path = folders.pathOf(name);
    const current = this.opened.get(name)?.mode ?? lstatSync(path).mode & 0o7777;
    // A new folder keeps the setgid bit that it took from its parent, as `mkdir` would leave it.
    const mode = modeFor(entry, { mode: made ? current | PERMISSIONS : current });
    const set = current === (mode | OWNER) || trySetting(() => chmodSync(path, mode | OWNER));
    this.opened.set(name, { mode, modified, made });
    const state = made ? 'copied' : 'unchanged';
    return set && isModeOf(entry, mode) ? { state } : { state, modeDiffers: true };
  }

  isNew(name: string): boolean {
    return this.opened.get(name)?.made === true;
  }

  /** Gives each folder its mode and time, the innermost first, since an outer one may then bar the way. */
  async close(pace: Pace): Promise<Failure[]> {
    const folders = new Folders(this.root);
    const failures: Failure[] = [];
    const attempt = async (name: string, work: () => Promise<void>): Promise<void> =>
      work().catch((error: unknown) => void failures.push({ name, ...failure(name, 'saved', error) }));
    for (const [name, { mode, modified }] of [...this.opened].reverse()) {
      if (pace.due) await pace.rest();
      await attempt(name, async () => {
        folders.require(name);
        const path = folders.pathOf(name);
        await this.sync(path, () => stampExisting(path, lstatSync(path), mode, modified));
      });
    }
    await attempt('.', () => this.sync(this.root));
    this.opened.clear();
    return failures;
  }

  /** A name is on the disk only once its folder is. Windows can open no folder, and has no need to. */
  private async sync(path: string, first?: () => void): Promise<void> {
    const { sync, dryRun } = this.policy;
    const handle = sync && !dryRun && process.platform !== 'win32' ? await open(path, 'r') : undefined;
    try {
      first?.();
      await handle?.sync();
    } catch (error) {
      // Some network mounts cannot sync a folder.
      if (codeOf(error) !== 'EINVAL') throw error;
    } finally {
      await handle?.close();
    }
  }
}
