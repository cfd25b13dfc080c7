import { appendFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { OWNER_ONLY } from '../../node/placing.js';
import { NOBODY, newName, thisProcess } from './stored-names.js';

export const lineOf = (folder: string): string => `${JSON.stringify(folder)}\n`;

/** A list of the folders in which a transfer has had unfinished files, so that a sweep need not search the whole tree. */
export class Trail {
  private readonly path: string;
  private readonly listed = new Set<string>();

  constructor(private readonly root: string) {
    this.path = join(root, newName({ type: 'list', owner: thisProcess() }));
  }

  /** Comes before the file is made, so that a kill leaves none unlisted. */
  add(folder: string): void {
    // The root is always swept.
    if (folder === '' || this.listed.has(folder)) return;
    appendFileSync(this.path, lineOf(folder), { mode: OWNER_ONLY });
    this.listed.add(folder);
  }

  /** Leaves the list for a sweep if any file was kept. */
  end(anyKept: boolean): void {
    if (this.listed.size === 0) return;
    try {
      if (anyKept) renameSync(this.path, join(this.root, newName({ type: 'list', owner: NOBODY })));
      else rmSync(this.path);
    } catch {
      // A sweep takes it under its old name too, once this process has ended.
    }
  }
}
