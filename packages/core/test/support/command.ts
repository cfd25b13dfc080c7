import type { SpawnOptions } from 'node:child_process';
import { join } from 'node:path';
import { vi } from 'vitest';
import { ROOT } from './folders.js';
import { startNode } from './processes.js';

const MAIN = join(ROOT, 'packages/core/dist/cli/main.js');

/** Waits, patiently enough for a loaded machine, until `check` gives something. */
export const until = <T>(check: () => T) => vi.waitUntil(check, { timeout: 20_000, interval: 5 });

/** Starts the `sockety` command. */
export const startCommand = (args: string[], options?: SpawnOptions) => startNode([MAIN, ...args], options);

/** Runs the `sockety` command to its end. */
export async function runCommand(
  args: string[],
  { input, ...options }: SpawnOptions & { input?: string | Buffer } = {},
) {
  const { child, output, exited } = startCommand(args, options);
  child.stdin.on('error', () => {}).end(input);
  return { code: await exited, ...output };
}

/** Starts a command that listens, and waits until it says where. */
export async function startListener(args: string[], options?: SpawnOptions) {
  const listener = startCommand(args, options);
  const [, address] = await until(() => /Listening on (\S+).*\n/.exec(listener.output.stderr));
  return { ...listener, address };
}
