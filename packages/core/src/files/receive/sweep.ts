import { chmodSync, lstatSync, rmSync, type Stats } from 'node:fs';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { OWNER_ONLY } from '../../node/placing.js';
import { ignore } from '../../support/deferred.js';
import { nameFault } from '../names.js';
import { stampExisting } from './attributes.js';
import { Folders, statIfThere } from './folders.js';
import { hasLeft, NOBODY, newName, parseName, type StoredName } from './stored-names.js';
import { lineOf } from './trail.js';

/** However briefly files are kept, one whose writer may be alive stays this long. */
const LONGEST_STALL = 3_600_000;

export interface StoredFile extends StoredName {
  readonly path: string;
  readonly stats: Stats;
}

/** The receiver's own files in one folder. */
export async function storedIn(folder: string): Promise<StoredFile[]> {
  return (await readdir(folder)).flatMap((name) => {
    const parsed = parseName(name);
    if (parsed === null) return [];
    const path = join(folder, name);
    const stats = statIfThere(path);
    return stats === undefined || (stats.isDirectory() && parsed.type !== 'temp') ? [] : [{ ...parsed, path, stats }];
  });
}

function foldersIn(list: string): string[] {
  return list.split('\n').flatMap((line) => {
    try {
      const name: unknown = JSON.parse(line);
      return typeof name === 'string' && nameFault(name) === null ? [name] : [];
    } catch {
      // The last line is empty, or was cut short by a kill.
      return [];
    }
  });
}

/** Clears away what killed receivers left, and the starts of files that nobody has come back for. */
export class Sweep {
  private readonly folders: Folders;

  constructor(
    root: string,
    private readonly keepFor: number,
  ) {
    this.folders = new Folders(root);
  }

  /** Never rejects: what cannot be removed now is tried again by the next sweep. */
  async run(): Promise<void> {
    const stored = await storedIn(this.folders.root).catch(() => []);
    for (const file of stored) {
      if (file.type !== 'list') {
        if (this.isLitter(file)) await rm(file.path, { recursive: true }).catch(ignore);
      } else if (file.stats.isFile() && (hasLeft(file.owner) || this.isStale(file)))
        await this.follow(file).catch(ignore);
    }
  }

  private async follow(list: StoredFile): Promise<void> {
    const listed = foldersIn(await readFile(list.path, 'utf8'));
    const remaining: string[] = [];
    for (const name of listed) if (await this.clear(name).catch(() => true)) remaining.push(name);
    if (remaining.length > 0) {
      if (remaining.length === listed.length) return;
      const shorter = join(this.folders.root, newName({ type: 'list', owner: NOBODY }));
      await writeFile(shorter, remaining.map(lineOf).join(''), { mode: OWNER_ONLY, flag: 'wx' });
    }
    await rm(list.path);
  }

  /** Returns whether the folder still holds unfinished files. */
  private async clear(name: string): Promise<boolean> {
    try {
      if (!this.folders.has(name)) return false;
    } catch {
      return false;
    }
    const path = this.folders.pathOf(name);
    const stored = await storedIn(path);
    const litter = stored.filter((file) => this.isLitter(file));
    if (litter.length > 0) removeUnnoticed(path, litter);
    return litter.length < stored.length;
  }

  private isLitter(file: StoredFile): boolean {
    // A second link means that the file got its name just before a kill.
    return this.isStale(file) || (hasLeft(file.owner) && (file.type === 'temp' || file.stats.nlink > 1));
  }

  private isStale({ owner, stats }: StoredFile): boolean {
    if (hasLeft(owner)) return Date.now() - stats.mtimeMs > this.keepFor;
    // A writer's last step gives the file the time of its source, which only `ctime` sees through.
    return Date.now() - Math.max(stats.mtimeMs, stats.ctimeMs) > Math.max(this.keepFor, LONGEST_STALL);
  }
}

/** The folder may be read-only, and its time is that of its source. Both stay so. */
function removeUnnoticed(folder: string, files: readonly StoredFile[]): void {
  const { mode, mtimeMs } = lstatSync(folder);
  if ((mode & 0o200) === 0) chmodSync(folder, mode | 0o200);
  try {
    for (const { path } of files) rmSync(path, { recursive: true, force: true });
  } finally {
    stampExisting(folder, lstatSync(folder), mode & 0o7777, mtimeMs);
  }
}
