import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/folders.js';
import { startNode } from '../support/processes.js';

test('the built declarations compile, and type the inputs of drafts and the events', async () => {
  const compiler = startNode([join(ROOT, 'node_modules/typescript/bin/tsc'), '--project', 'test/types/fixtures']);
  expect([await compiler.exited, compiler.output.stdout]).toEqual([0, '']);
});
