import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';

export const DEFAULT_ADDRESS = '127.0.0.1:9000';

/** npm runs a script in the package's root, but a path is meant from where the user stands. */
export function userPath(path: string): string {
  return resolve(process.env.INIT_CWD ?? '.', path);
}

export function readOptional(path: string | undefined): Buffer | undefined {
  return path === undefined ? undefined : readFileSync(userPath(path));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Shows the characters that a terminal would act on, as in `\u001b`. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Runs a program, and reports its failure in one line. */
export function run(main: () => Promise<void>): void {
  main().catch((error: unknown) => {
    console.error(printable(messageOf(error)));
    process.exitCode = 1;
  });
}
