import { rm } from 'node:fs/promises';
import { ignore } from '../../support/deferred.js';
import { parentOf } from '../names.js';
import type { Folders } from './folders.js';
import { PartialFile } from './partial-file.js';
import { hasLeft, keyOf } from './stored-names.js';
import { type StoredFile, storedIn } from './sweep.js';
import type { Trail } from './trail.js';

const keyFor = (name: string): string => keyOf(name.slice(name.lastIndexOf('/') + 1));

/** The starts of large files: those that one delivery finds, and those that it holds. */
export class Partials {
  /** Whether any was left on disk. */
  anyKept = false;
  private readonly held = new Map<string, PartialFile>();
  /** By folder, each of which is read once, and then by key. */
  private readonly found = new Map<string, Promise<Map<string, StoredFile[]>>>();

  constructor(private readonly trail: Trail) {}

  /** The longest start of this file that was there before. Its folder must exist. */
  async longest(folders: Folders, name: string): Promise<StoredFile | undefined> {
    return (await this.earlier(folders, name)).sort((a, b) => b.stats.size - a.stats.size)[0];
  }

  /** Holds a partial file until `take` is called for it, with what was kept in it if that can be had. */
  async resume(folders: Folders, name: string, signal: AbortSignal): Promise<PartialFile> {
    const partial = this.take(folders, name);
    try {
      if (partial.length === 0 && !(await this.adopt(partial, folders, name, signal))) {
        // Its writer may have put it away under a new name since the folder was read.
        this.found.delete(parentOf(name));
        await this.adopt(partial, folders, name, signal);
      }
    } finally {
      if (this.held.has(name)) await partial.discard();
      else this.held.set(name, partial);
    }
    return partial;
  }

  /** The file that is held for this name, or a new one. The caller must publish, keep or discard it. */
  take(folders: Folders, name: string): PartialFile {
    const folder = parentOf(name);
    folders.require(folder);
    this.trail.add(folder);
    const partial = this.held.get(name) ?? new PartialFile(folders.pathOf(folder), keyFor(name));
    this.held.delete(name);
    return partial;
  }

  async keep(partial: PartialFile): Promise<void> {
    if (partial.length === 0) return partial.discard();
    this.anyKept = true;
    await partial.keep();
  }

  async keepAll(): Promise<void> {
    for (const partial of this.held.values()) await this.keep(partial);
    this.held.clear();
  }

  /** The file is whole, so the earlier starts of it are of no more use. */
  async forget(folders: Folders, name: string): Promise<void> {
    for (const { owner, path } of await this.earlier(folders, name)) if (hasLeft(owner)) await rm(path).catch(ignore);
  }

  /** False if the earlier file could not be had. */
  private async adopt(partial: PartialFile, folders: Folders, name: string, signal: AbortSignal): Promise<boolean> {
    const earlier = await this.longest(folders, name);
    return (
      earlier === undefined ||
      partial.adopt(earlier, signal).then(
        () => true,
        () => false,
      )
    );
  }

  private async earlier(folders: Folders, name: string): Promise<StoredFile[]> {
    const folder = parentOf(name);
    const found = this.found.get(folder) ?? partsIn(folders.pathOf(folder));
    this.found.set(folder, found);
    const byKey = await found;
    return byKey.size === 0 ? [] : (byKey.get(keyFor(name)) ?? []);
  }
}

async function partsIn(folder: string): Promise<Map<string, StoredFile[]>> {
  const byKey = new Map<string, StoredFile[]>();
  // A folder may take files and yet not be listed.
  for (const file of await storedIn(folder).catch(() => [])) {
    const { type, key, stats } = file;
    if (type === 'part' && key !== undefined && stats.isFile()) byKey.set(key, [...(byKey.get(key) ?? []), file]);
  }
  return byKey;
}
