import { lstatSync, mkdirSync, type Stats } from 'node:fs';
import { join, sep } from 'node:path';
import { codeOf } from '../../node/placing.js';
import { parentOf } from '../names.js';
import { EntryFault } from '../report.js';

export const statIfThere = (path: string): Stats | undefined => lstatSync(path, { throwIfNoEntry: false });

function notAFolder(name: string): EntryFault {
  return new EntryFault(`${JSON.stringify(name)} is a link or a file, not a folder`);
}

/** The way to the entries under a root, which never leads through a link. It remembers, so keep one only briefly. */
export class Folders {
  private readonly known = new Map<string, boolean>([['', true]]);

  private readonly prefix: string;

  constructor(readonly root: string) {
    this.prefix = join(root, sep);
  }

  pathOf(name: string): string {
    return name === '' ? this.root : this.prefix + (sep === '/' ? name : name.replaceAll('/', sep));
  }

  /** Whether the folder is there. Throws if it, or one above it, is something else. */
  has(name: string): boolean {
    const known = this.known.get(name);
    if (known !== undefined) return known;
    // From the top down, so that a name of any depth is given up at its first missing folder.
    let found = true;
    for (let end = name.indexOf('/'); found && end !== -1; end = name.indexOf('/', end + 1))
      found = this.isFolder(name.slice(0, end));
    found &&= this.isFolder(name);
    this.known.set(name, found);
    return found;
  }

  /** Makes a folder whose parent is there. False if another was quicker. */
  make(name: string, mode: number): boolean {
    this.require(parentOf(name));
    this.known.delete(name);
    try {
      mkdirSync(this.pathOf(name), mode);
    } catch (error) {
      if (codeOf(error) === 'EEXIST' && this.has(name)) return false;
      throw error;
    }
    this.known.set(name, true);
    return true;
  }

  require(name: string): void {
    if (!this.has(name)) throw new EntryFault(`its folder, ${JSON.stringify(name)}, is missing`);
  }

  private isFolder(name: string): boolean {
    if (this.known.get(name)) return true;
    const stats = statIfThere(this.pathOf(name));
    if (stats === undefined) return false;
    if (!stats.isDirectory()) throw notAFolder(name);
    this.known.set(name, true);
    return true;
  }
}
