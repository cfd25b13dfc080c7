import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/folders.js';
import { startNode } from '../support/processes.js';

test('Unsendable finds the types that cannot be sent, and no others', async () => {
  const options = '--ignoreConfig --noEmit --strict --skipLibCheck --target es2022 --module node16 --types node';
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  const compiler = startNode([tsc, ...options.split(' '), 'test/values/unsendable.types.mts']);
  expect([await compiler.exited, compiler.output.stdout]).toEqual([0, '']);
});
