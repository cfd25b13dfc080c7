import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

test('the tour runs each step and exits by itself', async () => {
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [
    fileURLToPath(new URL('../dist/main.js', import.meta.url)),
  ]);
  expect(stdout).toMatch(
    /^request +Hello.*\nstream +WRITTEN IN PIECES, READ AS THEY COME\nfile .*both ends\nspeed +[\d,]+ checked/,
  );
  expect(stderr).toBe('');
});
