import { open } from 'node:fs/promises';
import { DiskFile } from '../../node/disk-file.js';
import { codeOf } from '../../node/placing.js';

export function syncFile(path: string, flags: 'r' | 'r+' = 'r+'): Promise<void> {
  return new DiskFile(() => open(path, flags)).step(true, (handle) => handle.sync());
}

/** A name is on the disk only once its folder is. Windows and some network mounts have no way to ask for that. */
export async function syncFolder(path: string): Promise<void> {
  if (process.platform === 'win32') return;
  await syncFile(path, 'r').catch((error: unknown) => (codeOf(error) === 'EINVAL' ? undefined : Promise.reject(error)));
}
