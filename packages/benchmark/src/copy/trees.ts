import { createHash, randomBytes } from 'node:crypto';
import { createReadStream, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { KiB, MiB } from '../workload.js';

const FILES_IN_FOLDER = 100;

export async function makeLarge(path: string, mebibytes: number): Promise<void> {
  const handle = await open(path, 'w');
  for (let i = 0; i < mebibytes; i++) await handle.writeFile(randomBytes(MiB));
  // Or else the first round would share the disk with writing its own source.
  await handle.sync();
  await handle.close();
}

export function makeSmall(root: string, files: number): void {
  for (let i = 0; i < files; i++) {
    const folder = join(root, String(Math.floor(i / FILES_IN_FOLDER)));
    if (i % FILES_IN_FOLDER === 0) mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${i}.bin`), randomBytes(KiB));
  }
}

/** Of the names, modes and bytes of a file or a folder. */
export async function checksum(path: string): Promise<string> {
  const stats = statSync(path);
  const hash = createHash('sha1').update(String(stats.mode));
  if (stats.isDirectory()) {
    for (const name of readdirSync(path).sort()) hash.update(name + (await checksum(join(path, name))));
  } else if (stats.size <= MiB) hash.update(readFileSync(path));
  else for await (const chunk of createReadStream(path, { highWaterMark: MiB })) hash.update(chunk);
  return hash.digest('hex');
}
