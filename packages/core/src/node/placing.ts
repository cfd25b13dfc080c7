// How a whole file takes its name and its permissions.
import { closeSync, fchmodSync, fchownSync, fstatSync, openSync, renameSync, rmSync, type Stats } from 'node:fs';

export const PERMISSIONS = 0o777;
/** The mode of a file while it is written. */
export const OWNER_ONLY = 0o600;

const GROUP = 0o070;
const OTHERS = 0o007;

/** How a disk says that it keeps no such attribute, or that only the owner may set it. */
const NOT_SETTABLE: readonly (string | undefined)[] = ['EPERM', 'ENOTSUP', 'ENOSYS', 'EINVAL'];

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

/** Sets a mode, a group or a time. False where that cannot be done, as on FAT. */
export function trySetting(set: () => void): boolean {
  try {
    set();
    return true;
  } catch (error) {
    if (NOT_SETTABLE.includes(codeOf(error))) return false;
    throw error;
  }
}

/** `mode`, less any reading or writing that `old` denied. Whoever could read may be allowed to execute. */
export function noWiderThan(old: number, mode: number): number {
  return mode & (old | ((old & 0o444) >> 2)) & PERMISSIONS;
}

/** Gives an open file as much of `mode` as lets in nobody whom the file that it replaces kept out. Returns that. */
export function inheritAccess(descriptor: number, old: Stats, mode: number): number {
  let allowed = noWiderThan(old.mode, mode);
  const sameGroup = fstatSync(descriptor).gid === old.gid || trySetting(() => fchownSync(descriptor, -1, old.gid));
  if (!sameGroup) {
    // People move between "group" and "others", so each of the two gets only what both had.
    const common = (allowed >> 3) & allowed & OTHERS;
    allowed = (allowed & ~(GROUP | OTHERS)) | (common << 3) | common;
  }
  trySetting(() => fchmodSync(descriptor, allowed));
  return allowed;
}

/**
 * Gives a file a name that must be free, after a hard link to it failed with `refusal`. Disks without links refuse in
 * many ways, so all but EEXIST lead here. Creating the name first is what keeps another process from losing its file.
 */
export function renameWithoutLink(temporary: string, path: string, refusal: unknown): void {
  if (codeOf(refusal) === 'EEXIST') throw refusal;
  closeSync(openSync(path, 'wx', OWNER_ONLY));
  try {
    renameSync(temporary, path);
  } catch (error) {
    rmSync(path, { force: true });
    throw error;
  }
}
