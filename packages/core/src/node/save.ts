import { randomUUID } from 'node:crypto';
import type { Stats } from 'node:fs';
import { type FileHandle, link, lstat, mkdir, open, rename, rm, stat, unlink } from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { describe, SocketyError } from '../errors.js';
import type { BatchReader } from '../session/receive/batch-reader.js';
import { ignore } from '../support/deferred.js';
import { DiskFile, writeAll } from './disk-file.js';
import { codeOf, inheritAccess, OWNER_ONLY, renameWithoutLink } from './placing.js';
import { localNameFault } from './windows-names.js';

/** Writes a file under a temporary name, and gives it its own once it is whole. Returns its path. */
export async function save(
  reader: Pick<BatchReader, 'pull'>,
  folder: string,
  name: string,
  overwrite: boolean,
): Promise<string> {
  const fault = localNameFault(name);
  if (fault !== null)
    throw new SocketyError('BAD_FILE_NAME', `The file name ${JSON.stringify(name)} is refused: ${fault}`);
  const root = resolve(folder);
  const path = resolve(root, name);
  const temporary = join(dirname(path), `.sockety-${randomUUID()}.part`);
  try {
    await makeFolders(root, dirname(path));
    let batch = await reader.pull();
    // Known now, rather than after gigabytes. `renameIfFree` is what makes it certain.
    if (!batch.last && !overwrite && (await lstat(path).catch(ignore))) throw exists(name);
    const old = overwrite ? await fileAt(path) : undefined;
    const create = (): Promise<FileHandle> => open(temporary, 'ax', old && OWNER_ONLY);
    let begun = false;
    const file = new DiskFile(() => (begun ? open(temporary, 'a') : inFolder(root, create)));
    try {
      for (; ; batch = await reader.pull()) {
        const { chunks, last } = batch;
        await file.step(last, async (handle) => {
          await writeAll(handle, chunks);
          if (last && overwrite) await prepareToReplace(handle, (await fileAt(path)) ?? old);
        });
        begun = true;
        if (last) break;
      }
    } finally {
      await file.close();
    }
    await (overwrite ? rename(temporary, path) : renameIfFree(temporary, path));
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

/** Follows a link, since what that leads to is what decided who could read the path. */
async function fileAt(path: string): Promise<Stats | undefined> {
  const stats = await stat(path).catch(ignore);
  return stats?.isFile() ? stats : undefined;
}

async function prepareToReplace(handle: FileHandle, old: Stats | undefined): Promise<void> {
  if (old === undefined) return;
  inheritAccess(handle.fd, old, old.mode);
  // Or a power cut could take both the old bytes and the new.
  await handle.sync();
}

/** A hard link, unlike a rename, never replaces a file. */
async function renameIfFree(temporary: string, path: string): Promise<void> {
  try {
    await link(temporary, path);
  } catch (refusal) {
    return renameWithoutLink(temporary, path, refusal);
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
