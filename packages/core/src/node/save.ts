import { randomUUID } from 'node:crypto';
import { type FileHandle, link, lstat, mkdir, open, rename, rm, unlink } from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { describe, SocketyError } from '../errors.js';
import type { BatchReader } from '../session/receive/batch-reader.js';
import { ignore } from '../support/deferred.js';
import { Gate } from '../support/gate.js';
import { DiskFile } from './disk-file.js';

/** How FAT, exFAT and some network mounts refuse a hard link. */
const NO_LINKS: readonly (string | undefined)[] = ['EPERM', 'ENOTSUP', 'ENOSYS'];
const oneAtATime = new Gate(1);

const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

/** Writes a file under a temporary name, and gives it its own once it is whole. Returns its path. */
export async function save(reader: BatchReader, folder: string, name: string, overwrite: boolean): Promise<string> {
  const root = resolve(folder);
  const path = resolve(root, name);
  const temporary = join(dirname(path), `.sockety-${randomUUID()}.part`);
  try {
    await makeFolders(root, dirname(path));
    let batch = await reader.pull();
    // Known now, rather than after gigabytes. `renameIfFree` is what makes it certain.
    if (!batch.last && !overwrite && (await lstat(path).catch(ignore))) throw exists(name);
    let begun = false;
    const file = new DiskFile(() => (begun ? open(temporary, 'a') : inFolder(root, () => open(temporary, 'ax'))));
    try {
      for (; ; batch = await reader.pull()) {
        const { chunks, last } = batch;
        await file.step(last, (handle) => writeAll(handle, chunks));
        begun = true;
        if (last) break;
      }
    } finally {
      await file.close();
    }
    await (overwrite ? rename(temporary, path) : renameIfFree(temporary, path, name));
    return path;
  } catch (cause) {
    await rm(temporary, { force: true }).catch(ignore);
    if (cause instanceof SocketyError) throw cause;
    if (codeOf(cause) === 'EEXIST') throw exists(name);
    throw new SocketyError(
      'SAVE_FAILED',
      `${JSON.stringify(name)} could not be saved: ${codeOf(cause) ?? describe(cause)}`,
      { cause },
    );
  }
}

function exists(name: string): SocketyError {
  return new SocketyError('FILE_EXISTS', `${JSON.stringify(name)} already exists, and overwriting was not asked for`);
}

/** Only a hard link is sure not to replace a file. Without one, another process could slip in after the check. */
async function renameIfFree(temporary: string, path: string, name: string): Promise<void> {
  try {
    await link(temporary, path);
  } catch (error) {
    if (!NO_LINKS.includes(codeOf(error))) throw error;
    return oneAtATime.run(async () => {
      if (await lstat(path).catch(ignore)) throw exists(name);
      await rename(temporary, path);
    });
  }
  await unlink(temporary);
}

/** Makes `root` only once it turns out to be missing, which spares every other file a call. */
async function inFolder<Result>(root: string, create: () => Promise<Result>): Promise<Result> {
  try {
    return await create();
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
    await mkdir(root, { recursive: true });
    return create();
  }
}

/** Makes the folders one by one, so that none between `root` and `leaf` can be a link to somewhere else. */
async function makeFolders(root: string, leaf: string): Promise<void> {
  let folder = root;
  for (const step of leaf === root ? [] : relative(root, leaf).split(sep)) {
    folder = join(folder, step);
    if ((await lstat(folder).catch(ignore))?.isDirectory()) continue;
    await inFolder(root, () => mkdir(folder)).catch((error: unknown) =>
      codeOf(error) === 'EEXIST' ? undefined : Promise.reject(error),
    );
    if ((await lstat(folder)).isDirectory()) continue;
    throw new SocketyError(
      'SAVE_FAILED',
      `${JSON.stringify(relative(root, folder))} is a link or a file, not a folder`,
    );
  }
}

/** A full disk shows first as a short write, and only then as an error. */
async function writeAll(handle: FileHandle, chunks: readonly Uint8Array[]): Promise<void> {
  if (chunks.length === 0) return;
  const { bytesWritten } = await handle.writev(chunks);
  const size = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
  if (bytesWritten < size) await handle.writeFile(Buffer.concat(chunks).subarray(bytesWritten));
}
