import { parseArgs } from 'node:util';

const MILLISECONDS: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000 };

export interface Options {
  readonly seed: number | undefined;
  readonly seeds: number | undefined;
  /** In milliseconds. */
  readonly time: number | undefined;
}

function parseCount(name: string, text: string | undefined, min: number): number | undefined {
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text) && Number(text) >= min && Number(text) < 2 ** 32) return Number(text);
  throw new Error(`--${name} takes a whole number from ${min} to ${2 ** 32 - 1}, not ${JSON.stringify(text)}`);
}

function parseTime(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const [, amount, unit] = /^(\d+(?:\.\d+)?)(ms|s|m)$/.exec(text) ?? [];
  if (Number(amount) > 0) return Number(amount) * MILLISECONDS[unit];
  throw new Error(`--time takes a duration such as 500ms, 30s or 10m, not ${JSON.stringify(text)}`);
}

/** Runs a command that resolves with whether it passed. It exits with 1 if not, and with 2 on a bad option. */
export async function runCommand(
  usage: string,
  names: readonly (keyof Options)[],
  command: (options: Options) => Promise<boolean>,
): Promise<void> {
  let options: Options;
  try {
    const accepted = Object.fromEntries(names.map((name) => [name, { type: 'string' as const }]));
    const { values } = parseArgs({ options: { ...accepted, help: { type: 'boolean', short: 'h' } } });
    if (values.help) return console.log(usage);
    const { seed, seeds, time } = values as Record<string, string | undefined>;
    options = { seed: parseCount('seed', seed, 0), seeds: parseCount('seeds', seeds, 1), time: parseTime(time) };
  } catch (error) {
    console.error(`${(error as Error).message}\n\n${usage}`);
    process.exitCode = 2;
    return;
  }
  // Stays if the event loop runs dry before the command has finished.
  process.exitCode = 1;
  if (await command(options)) process.exitCode = 0;
}

export function printCounts(counts: Iterable<readonly [name: string, count: number]>): void {
  for (const [name, count] of counts) console.log(`${count.toLocaleString('en').padStart(16)}  ${name}`);
}
