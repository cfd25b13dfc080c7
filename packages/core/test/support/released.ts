import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from './folders.js';

/** The release that every later one must be able to talk to. It speaks version 1, and needs the package uuid. */
const RELEASE = 'db883c6';
const CACHE = join(ROOT, 'node_modules/.cache');

const run = promisify(execFile);

/** The folder of the released package, which is built from the repository's history the first time. */
export async function releasedRoot() {
  const root = join(CACHE, `sockety-${RELEASE}`);
  if (existsSync(root)) return root;
  mkdirSync(CACHE, { recursive: true });
  const draft = mkdtempSync(`${root}-`);
  await run('git', ['archive', '--output', join(draft, 'source.tar'), RELEASE], { cwd: ROOT });
  await run('tar', ['-xf', 'source.tar'], { cwd: draft });
  symlinkSync(join(ROOT, 'packages/core/node_modules'), join(draft, 'packages/core/node_modules'));
  for (const project of ['protocol-spec', 'packages/core']) {
    await run(process.execPath, [
      join(ROOT, 'node_modules/typescript/bin/tsc'),
      '--noCheck',
      '-p',
      join(draft, project),
    ]);
  }
  // Another test file may have built it meanwhile.
  if (existsSync(root)) rmSync(draft, { recursive: true });
  else renameSync(draft, root);
  return root;
}

/** The released library, loaded beside the current one. */
export async function loadReleased(): Promise<typeof import('sockety')> {
  return createRequire(import.meta.url)(join(await releasedRoot(), 'packages/core/dist/index.js'));
}
