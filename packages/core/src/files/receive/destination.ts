import {
  closeSync,
  linkSync,
  lutimesSync,
  openSync,
  readlinkSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { open } from 'node:fs/promises';
import { sep } from 'node:path';
import { DiskFile } from '../../node/disk-file.js';
import { codeOf, OWNER_ONLY, renameWithoutLink, trySetting } from '../../node/placing.js';
import { localNameFault } from '../../node/windows-names.js';
import { depthOf, parentOf, staysInside } from '../names.js';
import type { Entry, Settled } from '../protocol.js';
import { EntryFault } from '../report.js';
import { hasTime, isModeOf, modeFor, stampExisting, stampNew, timeArgument } from './attributes.js';
import { type Folders, statIfThere } from './folders.js';
import type { PartialFile } from './partial-file.js';
import { newName, thisProcess } from './stored-names.js';
import type { Trail } from './trail.js';

export interface Policy {
  readonly overwrite: boolean;
  readonly sync: boolean;
  readonly checksum: boolean;
  readonly dryRun: boolean;
}

export const COPIED: Settled = { state: 'copied' };
const UNCHANGED: Settled = { state: 'unchanged' };

const noted = (outcome: Settled, faithful: boolean): Settled =>
  faithful ? outcome : ({ ...outcome, modeDiffers: true } as Settled);

const exists = (): EntryFault => new EntryFault('already exists, and overwriting was not asked for', 'FILE_EXISTS');

/** The place of one file or link in the receiver's folder. Making it checks that no link lies on the way there. */
export class Destination {
  readonly path: string;
  private readonly folder: string;
  private readonly reachable: boolean;

  constructor(
    readonly entry: Entry,
    private readonly folders: Folders,
    private readonly policy: Policy,
    private readonly trail: Trail,
  ) {
    this.path = folders.pathOf(entry.name);
    this.folder = parentOf(entry.name);
    this.reachable = folders.has(this.folder);
    // A dry run has made no folders.
    if (!policy.dryRun) folders.require(this.folder);
  }

  /** What is there now. */
  occupant(): Stats | undefined {
    return this.reachable ? statIfThere(this.path) : undefined;
  }

  /** Whether that is this file, by its size and time. */
  holdsSame(old: Stats | undefined): old is Stats {
    return old?.isFile() === true && old.size === this.entry.size && hasTime(old, this.entry.modified);
  }

  /** The content is there already, so only its mode and time can be out of date. */
  confirm(old: Stats): Settled {
    const mode = modeFor(this.entry, old);
    const set = this.policy.dryRun || stampExisting(this.path, old, mode, this.entry.modified);
    return noted(UNCHANGED, old.isSymbolicLink() || (set && isModeOf(this.entry, mode)));
  }

  checkReplaceable(old: Stats | undefined): void {
    if (old?.isDirectory()) throw new EntryFault('a folder has its name');
    if (old !== undefined && !this.policy.overwrite) throw exists();
  }

  placeLink(): Settled {
    const { name, target = '', modified } = this.entry;
    if (!staysInside(target, depthOf(name)) || localNameFault(target.replaceAll('../', '')) !== null)
      throw new EntryFault('it is a link that leads out of the folder', 'BAD_FILE_NAME');
    const old = this.occupant();
    if (old?.isSymbolicLink() && readlinkSync(this.path).replaceAll(sep, '/') === target) return this.confirm(old);
    this.checkReplaceable(old);
    if (this.policy.dryRun) return COPIED;
    if (old === undefined) symlinkSync(target, this.path);
    else {
      const temporary = this.temporaryPath();
      symlinkSync(target, temporary);
      removingOnFailure(temporary, () => renameSync(temporary, this.path));
    }
    const time = timeArgument(modified);
    trySetting(() => lutimesSync(this.path, time, time));
    return COPIED;
  }

  /** Returns a promise only if it has to wait for the disk. */
  placeSmall(bytes: Uint8Array): Settled | Promise<Settled> {
    const old = this.replaced();
    const temporary = this.temporaryPath();
    if (this.mustSync(old)) return this.placeSynced(temporary, bytes);
    return removingOnFailure(temporary, () => this.publish(temporary, writeWhole(temporary, this.entry, bytes, old)));
  }

  async placeLarge(partial: PartialFile): Promise<Settled> {
    const faithful = await partial.using(async (handle) => {
      if ((await handle.stat()).size !== this.entry.size) throw new EntryFault('another program wrote to it');
      const old = this.replaced();
      const faithful = stampNew(handle.fd, this.entry, old);
      if (this.mustSync(old)) await handle.sync();
      return faithful;
    });
    return this.publish(partial.path, faithful);
  }

  private async placeSynced(temporary: string, bytes: Uint8Array): Promise<Settled> {
    try {
      const faithful = await new DiskFile(() => open(temporary, 'wx', OWNER_ONLY)).step(true, async (handle) => {
        writeFileSync(handle.fd, bytes);
        const faithful = stampNew(handle.fd, this.entry, this.replaced());
        await handle.sync();
        return faithful;
      });
      return this.publish(temporary, faithful);
    } catch (error) {
      rmSync(temporary, { force: true });
      throw error;
    }
  }

  /** The file that would be replaced. A link is followed, since its target decided who could read the path. */
  private replaced(): Stats | undefined {
    const old = this.policy.overwrite ? this.occupant() : undefined;
    if (!old?.isSymbolicLink()) return old;
    try {
      return statSync(this.path);
    } catch {
      return undefined;
    }
  }

  /** A file that replaces another always is, or a power cut could take both. */
  private mustSync(old: Stats | undefined): boolean {
    return this.policy.sync || old !== undefined;
  }

  private temporaryPath(): string {
    this.trail.add(this.folder);
    const name = newName({ type: 'temp', owner: thisProcess() });
    return this.folders.pathOf(this.folder === '' ? name : `${this.folder}/${name}`);
  }

  private publish(temporary: string, faithful: boolean): Settled {
    try {
      if (this.policy.overwrite) renameSync(temporary, this.path);
      else renameIfFree(temporary, this.path);
      return noted(COPIED, faithful);
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    }
    // Another sender was quicker, perhaps with the same file.
    const old = this.occupant();
    if (this.policy.checksum || !this.holdsSame(old)) throw exists();
    unlinkSync(temporary);
    return this.confirm(old);
  }
}

/** Makes a small file, with its mode and time. False if its mode is not that of its source. */
function writeWhole(path: string, entry: Entry, bytes: Uint8Array, replaced: Stats | undefined): boolean {
  const descriptor = openSync(path, 'wx', OWNER_ONLY);
  try {
    writeFileSync(descriptor, bytes);
    return stampNew(descriptor, entry, replaced);
  } finally {
    closeSync(descriptor);
  }
}

function renameIfFree(temporary: string, path: string): void {
  try {
    linkSync(temporary, path);
  } catch (refusal) {
    renameWithoutLink(temporary, path, refusal);
    return;
  }
  unlinkSync(temporary);
}

function removingOnFailure<Result>(temporary: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}
