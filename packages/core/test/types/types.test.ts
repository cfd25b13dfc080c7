import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/folders.js';
import { startNode } from '../support/processes.js';

test.each([
  ['the built declarations compile by themselves', 'tsconfig.json'],
  ['the public API is typed as documented, under exactOptionalPropertyTypes', 'tsconfig.exact.json'],
  ['a program can state the type of its identities', 'tsconfig.identity.json'],
])('%s', async (_, project) => {
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  const compiler = startNode([tsc, '--project', `test/types/fixtures/${project}`]);
  expect([await compiler.exited, compiler.output.stdout]).toEqual([0, '']);
});
