import { type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { ROOT } from './folders.js';

/** Starts Node with these arguments, and kills it after the test. */
export function startNode(args: string[], options: SpawnOptions = {}) {
  const child = spawn(process.execPath, args, { cwd: join(ROOT, 'packages/core'), ...options, stdio: 'pipe' });
  onTestFinished(() => void child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    child,
    output,
    /** Resolves with the exit code, once all output is in. */
    exited: once(child, 'close').then(([code]) => code as number | null),
    async nextLine() {
      const { done, value } = await lines.next();
      if (done) throw new Error(`The process ended early: ${output.stderr}`);
      return value;
    },
  };
}

/** Runs an ES module, given as text, that can import 'sockety'. */
export const startScript = (source: string, options?: SpawnOptions) =>
  startNode(['--input-type=module', '--eval', source], options);
