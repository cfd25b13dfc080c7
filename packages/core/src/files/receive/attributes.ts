// Modes and times at the receiver.
import { chmodSync, fchmodSync, futimesSync, lutimesSync, type Stats } from 'node:fs';
import { inheritAccess, noWiderThan, PERMISSIONS, trySetting } from '../../node/placing.js';
import type { Entry } from '../protocol.js';

export const STICKY = 0o1000;
const SPECIAL = 0o7000;
/** Node sets a time to the microsecond. */
const PRECISION = 0.002;
/** The steps, in milliseconds, of the times on FAT, on older disks and network mounts, and on exFAT. */
const COARSE_STEPS = [2000, 1000, 10];

/** A time as `utimes` takes it. */
export function timeArgument(milliseconds: number): number | string {
  const microseconds = Math.round(milliseconds * 1000);
  // The system cuts off what is less than a microsecond, so a fraction that fell just short would lose one.
  const seconds = (microseconds + (microseconds % 1e6 === 0 ? 0 : 0.5)) / 1e6;
  // Node takes a negative number for "now".
  return seconds < 0 ? String(seconds) : seconds;
}

export function hasTime({ mtimeMs, ctimeMs }: Stats, modified: number): boolean {
  const gap = Math.abs(mtimeMs - modified);
  if (gap < PRECISION) return true;
  // Nobody can set `ctime`, so a round one shows that the disk rounds.
  return ctimeMs % 10 === 0 && COARSE_STEPS.some((step) => mtimeMs % step === 0 && gap < step);
}

/** The mode for an entry where `old` is, or was. Only a folder has special bits, and it keeps those that it had. */
export function modeFor({ kind, mode }: Entry, old: Pick<Stats, 'mode'>): number {
  return noWiderThan(old.mode, mode) | (kind === 'folder' ? (old.mode & SPECIAL) | (mode & STICKY) : 0);
}

export const isModeOf = (entry: Entry, mode: number): boolean => ((entry.mode ^ mode) & PERMISSIONS) === 0;

/** Gives a file that was just written its mode and time. False if its mode is not that of its source. */
export function stampNew(descriptor: number, entry: Entry, old: Stats | undefined): boolean {
  const mode = entry.mode & PERMISSIONS;
  const faithful = old?.isFile()
    ? inheritAccess(descriptor, old, mode) === mode
    : trySetting(() => fchmodSync(descriptor, mode));
  const time = timeArgument(entry.modified);
  trySetting(() => futimesSync(descriptor, time, time));
  return faithful;
}

/** Brings what is at `path` to this mode and time, where it differs. False if the mode could not be set. */
export function stampExisting(path: string, stats: Stats, mode: number, modified: number): boolean {
  if (!hasTime(stats, modified))
    trySetting(() => lutimesSync(path, timeArgument(stats.atimeMs), timeArgument(modified)));
  const current = stats.mode & (stats.isDirectory() ? SPECIAL | PERMISSIONS : PERMISSIONS);
  return stats.isSymbolicLink() || current === mode || trySetting(() => chmodSync(path, mode));
}
