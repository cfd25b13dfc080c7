import type { Stats } from 'node:fs';
import { setTimeout } from 'node:timers/promises';

/** The longest tick of the clock that a kernel stamps files with, in milliseconds. */
const STAMP_TICK = 16;

/** What tells one state of a file from the next. */
export type FileVersion = Pick<Stats, 'ino' | 'size' | 'mode' | 'nlink' | 'mtimeMs' | 'ctimeMs'>;

/** Whether the bytes may differ. A writer can put `mtime` back but not `ctime`, which `chmod` and `unlink` also move. */
export function wasRewritten(before: FileVersion, after: FileVersion): boolean {
  if (before.ino !== after.ino || before.size !== after.size || before.mtimeMs !== after.mtimeMs) return true;
  return before.ctimeMs !== after.ctimeMs && before.mode === after.mode && before.nlink === after.nlink;
}

/** Waits out the tick in which the file was last written, since another write in that tick would leave no trace. */
export async function outwaitStamp({ ctimeMs }: FileVersion): Promise<void> {
  if (Math.abs(Date.now() - ctimeMs) < STAMP_TICK) await setTimeout(STAMP_TICK);
}
