import { chmodSync, lstatSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import type { Pace } from '../pace.js';
import type { Entry } from '../protocol.js';
import { EntryFault } from '../report.js';
import { writeWhole } from './destination.js';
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
  try {
    mkdirSync(hidden, 0o700);
    for (const [i, entry] of entries.entries()) {
      if (pace.due) await pace.rest();
      const lastName = entry.name.slice(entry.name.lastIndexOf('/') + 1);
      if (!writeWhole(hidden + sep + lastName, entry, contents[i], undefined))
        throw new EntryFault('its mode cannot be set');
    }
    chmodSync(hidden, lstatSync(path).mode);
    renameSync(hidden, path);
  } catch (error) {
    rmSync(hidden, { recursive: true, force: true });
    throw error;
  }
}
