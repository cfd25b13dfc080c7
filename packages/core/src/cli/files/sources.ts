import { readdir, stat } from 'node:fs/promises';
import { basename, join, posix, resolve } from 'node:path';
import { FileTransfer } from '../../index.js';
import { messageOf, UsageError } from '../failure.js';

/** Files that are measured at once. */
const PARALLEL_STATS = 256;

export interface Sources {
  readonly files: FileTransfer[];
  /** By the names that they get at the receiver. */
  readonly emptyFolders: string[];
  /** The paths of the links, devices, pipes and sockets inside folders. */
  readonly skipped: string[];
}

export function* batches<Item>(items: readonly Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** Finds and measures all that `paths` hold. A link is followed only if it is one of the paths. */
export async function findSources(paths: readonly string[], stop: AbortSignal): Promise<Sources> {
  const sources: Sources = { files: [], emptyFolders: [], skipped: [] };
  const taken = new Map<string, string>();
  for (const path of paths) {
    const name = basename(resolve(path));
    if (taken.has(name)) throw new UsageError(`Both ${taken.get(name)} and ${path} would arrive as "${name}"`);
    taken.set(name, path);
    try {
      if ((await stat(path)).isDirectory()) await addFolder(sources, path, name, stop);
      else sources.files.push(await FileTransfer.fs(path, name));
    } catch (error) {
      throw new UsageError(`Cannot send ${path}: ${messageOf(error)}`);
    }
  }
  return sources;
}

async function addFolder(sources: Sources, path: string, name: string, stop: AbortSignal): Promise<void> {
  const entries = await readdir(path, { withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile());
  const others = entries.filter((entry) => !entry.isFile());
  if (files.length === 0 && !others.some((entry) => entry.isDirectory())) sources.emptyFolders.push(name);
  for (const batch of batches(files, PARALLEL_STATS)) {
    stop.throwIfAborted();
    const measured = batch.map((file) => FileTransfer.fs(join(path, file.name), posix.join(name, file.name)));
    sources.files.push(...(await Promise.all(measured)));
  }
  for (const entry of others) {
    stop.throwIfAborted();
    if (entry.isDirectory()) await addFolder(sources, join(path, entry.name), posix.join(name, entry.name), stop);
    else sources.skipped.push(join(path, entry.name));
  }
}
