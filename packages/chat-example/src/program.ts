import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { messageOf, printable } from './text.js';

export const DEFAULT_ADDRESS = '127.0.0.1:9000';

/** npm runs a script in the package's root, but a path is meant from where the user stands. */
export function userPath(path: string): string {
  return resolve(process.env.INIT_CWD ?? '.', path);
}

export function readOptional(path: string | undefined): Buffer | undefined {
  return path === undefined ? undefined : readFileSync(userPath(path));
}

/** Runs a program, and reports its failure in one line. */
export function run(main: () => Promise<void>): void {
  main().catch((error: unknown) => {
    console.error(printable(messageOf(error)));
    process.exitCode = 1;
  });
}
