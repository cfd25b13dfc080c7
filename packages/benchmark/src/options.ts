import { Command, InvalidArgumentError, Option } from 'commander';
import type { Selection } from './plan.js';
import { MAX_WORKERS } from './processes/servers.js';
import type { Settings } from './results.js';

export const DEFAULT_REMOTE_PORT = 9400;
const MAX_DURATION_MS = 24 * 3600 * 1000;
const MS_PER_UNIT: Record<string, number> = { ms: 1, s: 1000, m: 60_000 };

/** Commander takes only one letter after a single dash. */
const TWO_LETTER_FLAGS = new Map([
  ['-cc', '--concurrency'],
  ['-cn', '--connections'],
]);

export interface Options extends Settings, Selection {
  all?: boolean;
  /** The names of some tables, or true for all. */
  published?: string[] | true;
  list?: boolean;
  host: string;
  port?: number;
  serverOnly?: boolean;
  remote?: string;
  json?: boolean;
  markdown?: boolean;
  svg?: string;
  load?: string;
}

function duration(least: number): (text: string) => number {
  return (text) => {
    const [, amount, unit] = /^(\d+(?:\.\d+)?)(ms|s|m)$/.exec(text === '0' ? '0s' : text) ?? [];
    const ms = Number(amount) * MS_PER_UNIT[unit];
    if (ms >= least && ms <= MAX_DURATION_MS) return ms;
    throw new InvalidArgumentError(`Expected a duration such as 3s or 500ms, from ${least}ms to a day.`);
  };
}

function wholeNumber(most: number): (text: string) => number {
  return (text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from 1 to ${most}.`);
  };
}

function append(text: string, earlier: string[]): string[] {
  return [...earlier, text];
}

/** Reads the command line. Prints the help, or the cause of a bad option, and exits. */
export function parseOptions(args: string[]): Options {
  const option = (flags: string, description: string): Option => new Option(flags, description);
  const program = new Command('npm run bench --')
    .description('Measures Sockety and its peers. Without --all or --filter, runs the headline rows.')
    .addOption(option('-t, --time <duration>', 'measured time of each row').argParser(duration(1)).default(1000, '1s'))
    .addOption(option('-w, --warming <duration>', 'warm-up of each row').argParser(duration(0)).default(1000, '1s'))
    .option('-s, --servers <count>', 'server processes', wholeNumber(MAX_WORKERS), 1)
    .option('-c, --clients <count>', 'client processes', wholeNumber(MAX_WORKERS), 1)
    .option('--concurrency <count>', '(-cc) calls in flight for each client (default: by scenario)', wholeNumber(1e6))
    .option(
      '--connections <count>',
      '(-cn) connections for each client (default: one to each server)',
      wholeNumber(1e4),
    )
    .option('--rounds <count>', 'rounds for each row, of which the median is shown', wholeNumber(1000), 1)
    .option('-f, --filter <words>', 'run rows whose suite/scenario holds all the words; repeatable', append, [])
    .option('-e, --exclude <words>', 'leave out such rows; repeatable', append, [])
    .option('--all', 'run every row')
    .addOption(
      option('--published [tables...]', 'run the rows that the documentation shows, and write its tables and chart')
        .implies({ warming: 2500, time: 1500 })
        .conflicts(['all', 'filter', 'exclude', 'remote', 'serverOnly']),
    )
    .option('--list', 'list the suites and scenarios')
    .option('--host <host>', 'the address that servers bind', '127.0.0.1')
    .option(
      '-p, --port <port>',
      `the first port (default: any, or ${DEFAULT_REMOTE_PORT} remotely)`,
      wholeNumber(65_535),
    )
    .addOption(option('--server-only', 'start servers for a --remote run').conflicts(['remote', 'load', 'list']))
    .addOption(option('-r, --remote <host>', 'use the servers of a --server-only host').conflicts('load'))
    .addOption(option('--json', 'print the run as JSON').conflicts('markdown'))
    .option('--markdown', 'print the run as Markdown tables')
    .option('--svg <file>', 'also write a chart')
    .option('--load <file>', 'report a run saved from --json, and measure nothing');
  const expanded = args.map((arg) => arg.replace(/^-c[cn](?==|$)/, (flag) => TWO_LETTER_FLAGS.get(flag) ?? flag));
  return program.parse(expanded, { from: 'user' }).opts<Options>();
}
