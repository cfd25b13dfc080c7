import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../core/test/support/folders.js';

test('the copy benchmark reports each row, and leaves no file behind', async () => {
  const main = fileURLToPath(new URL('../dist/copy/main.js', import.meta.url));
  const env = { TMPDIR: temporaryFolder() };
  const { stdout } = await promisify(execFile)(process.execPath, [main, '--mib=2', '--files=3', '--rounds=1'], { env });
  expect(stdout.match(/ (MB|files)\/s +(\d+%|-) +[\d.]+ +[\d.]+$/gm)).toHaveLength(4);
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});
