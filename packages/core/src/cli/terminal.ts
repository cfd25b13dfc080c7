import { once } from 'node:events';

/** What a terminal would act on: control characters, line separators, and overrides of the writing direction. */
const ACTIVE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const ERASE_LINE = '\r\x1b[K';

let status = '';

/** Spells active characters as JSON does, so a line of JSON keeps its meaning. */
function printable(text: string): string {
  return text.replace(ACTIVE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** All output passes through here, so nothing that a peer or a file name holds can act on the terminal. */
function write(stream: NodeJS.WriteStream, lines: readonly string[]): boolean {
  if (status !== '') process.stderr.write(ERASE_LINE);
  const hasRoom = stream.write(lines.map((line) => `${printable(line)}\n`).join(''));
  if (status !== '') process.stderr.write(status);
  return hasRoom;
}

/** Prints results to stdout. Resolves once a slow reader has made room for more. */
export async function print(lines: readonly string[], signal?: AbortSignal): Promise<void> {
  if (lines.length > 0 && !write(process.stdout, lines)) await once(process.stdout, 'drain', { signal });
}

/** Prints a notice or an error to stderr. */
export function note(line: string): void {
  write(process.stderr, [line]);
}

/** Keeps a line below all other output, on a terminal only. An empty one removes it. */
export function showStatus(line: string): void {
  if (!process.stderr.isTTY || (line === '' && status === '')) return;
  status = printable(line).slice(0, (process.stderr.columns || 80) - 1);
  process.stderr.write(ERASE_LINE + status);
}
