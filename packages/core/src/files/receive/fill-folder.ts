import {
  chmodSync,
  closeSync,
  fchmodSync,
  fstatSync,
  futimesSync,
  lstatSync,
  mkdirSync,
  openSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { rename } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { PERMISSIONS } from '../../node/placing.js';
import type { Pace } from '../pace.js';
import type { Entry } from '../protocol.js';
import { timeArgument } from './attributes.js';
import { newName, thisProcess } from './stored-names.js';

/** With fewer files, a second folder costs more than it saves. */
export const MIN_FILES_TO_FILL = 16;

/**
 * Fills an empty folder in one step: the files are written into a hidden folder, which then takes its place.
 * That spares each file a temporary name, which is a third of its cost. It can replace nothing, since the rename fails
 * unless the folder is still empty. If it throws, nothing has changed.
 */
export async function fillFolder(
  path: string,
  entries: readonly Entry[],
  contents: readonly Uint8Array[],
  pace: Pace,
): Promise<void> {
  const hidden = join(dirname(path), newName({ type: 'temp', owner: thisProcess() }));
  const exactModes = new Set<number>();
  try {
    mkdirSync(hidden, 0o700);
    for (const [i, entry] of entries.entries()) {
      if (pace.due) await pace.rest();
      const lastName = entry.name.slice(entry.name.lastIndexOf('/') + 1);
      writeHidden(hidden + sep + lastName, entry, contents[i], exactModes);
    }
    chmodSync(hidden, lstatSync(path).mode);
    // Dropping the empty folder may wait for the disk.
    await rename(hidden, path);
  } catch (error) {
    rmSync(hidden, { recursive: true, force: true });
    throw error;
  }
}

/** Nobody else can reach the file, so it is made with its own mode. `exactModes` are those that the umask lets through. */
function writeHidden(path: string, entry: Entry, bytes: Uint8Array, exactModes: Set<number>): void {
  const mode = entry.mode & PERMISSIONS;
  const descriptor = openSync(path, 'wx', mode);
  try {
    if (!exactModes.has(mode)) {
      if ((fstatSync(descriptor).mode & PERMISSIONS) === mode) exactModes.add(mode);
      else fchmodSync(descriptor, mode);
    }
    writeFileSync(descriptor, bytes);
    const time = timeArgument(entry.modified);
    futimesSync(descriptor, time, time);
  } finally {
    closeSync(descriptor);
  }
}
