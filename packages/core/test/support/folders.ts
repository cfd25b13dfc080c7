import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

/** The root of the repository, which is also the package. */
export const ROOT = fileURLToPath(new URL('../../../..', import.meta.url));

/** An empty folder, removed after the test. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'sockety-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
