import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../core/test/support/folders.js';

const main = fileURLToPath(new URL('../dist/copy/main.js', import.meta.url));

async function run(env: NodeJS.ProcessEnv, ...args: string[]) {
  const TMPDIR = temporaryFolder();
  const options = { env: { ...env, TMPDIR } };
  const { stdout } = await promisify(execFile)(process.execPath, [main, '--files=3', '--rounds=1', ...args], options);
  expect(readdirSync(TMPDIR)).toEqual([]);
  return stdout;
}

test('the copy benchmark reports each row, and leaves no file behind', async () => {
  const stdout = await run({ PATH: process.env.PATH }, '--mib=4');
  expect(stdout.match(/^(3 files|The same|One file).* [\d.]+ .*(rsync|bytes)/gm)).toHaveLength(4);
}, 60_000);

test('it says so if rsync is missing', async () => {
  expect(await run({ PATH: temporaryFolder() }, '--mib=0')).toMatch(/rsync is not installed.*^3 files/ms);
});
