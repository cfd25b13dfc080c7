import { readFile, writeFile } from 'node:fs/promises';
import { constants } from 'node:os';
import { resolve } from 'node:path';
import { describeMachine, type Machine } from './machine.js';
import { authority, ignore } from './network.js';
import { DEFAULT_REMOTE_PORT, type Options, parseOptions } from './options.js';
import { type Heat, isHeadline, isSelected, plan, roundsOf } from './plan.js';
import { messageOf } from './processes/link.js';
import { acceptRemoteRuns, remoteServers } from './processes/remote.js';
import { localServers, type OpenServers } from './processes/servers.js';
import { Publication } from './published/publication.js';
import { addRatios, race } from './race.js';
import { renderChart } from './report/chart.js';
import { renderList } from './report/list.js';
import { Progress } from './report/progress.js';
import { markdown, type Style, terminal } from './report/tables.js';
import { problemsOf, type Run } from './results.js';
import { sum } from './workload.js';

const PROJECT = resolve(__dirname, '../../..');
const NOTHING_MATCHES = 'No row matches the filters. --list shows the names.';

/** npm runs scripts in the package's root, but a path is meant from where the user stands. */
function userPath(path: string): string {
  return resolve(process.env.INIT_CWD ?? '.', path);
}

function commandLine(args: string[]): string {
  const quoted = args.map((arg) => (/^[\w./:=-]+$/.test(arg) ? arg : `'${arg.replaceAll("'", "'\\''")}'`));
  return ['npm run bench', ...(args.length > 0 ? ['--', ...quoted] : [])].join(' ');
}

async function select(options: Options): Promise<Heat[]> {
  const everything = options.all || options.list || options.filter.length > 0;
  const heats = await plan(
    (suite, scenario) =>
      (everything || isHeadline(suite, scenario)) &&
      isSelected(suite.name, scenario.name, options) &&
      !(options.remote && suite.transport === 'unix'),
  );
  if (heats.length === 0) throw new Error(NOTHING_MATCHES);
  return heats;
}

async function findServers({ remote, host, port }: Options): Promise<{ open: OpenServers; machine?: Machine }> {
  if (!remote) return { open: async (onFailure) => localServers(host, port ?? 0, onFailure) };
  const open = (onFailure: (error: Error) => void) => remoteServers(remote, port ?? DEFAULT_REMOTE_PORT, onFailure);
  const probe = await open(ignore);
  return { open, machine: await probe.machine().finally(probe.stop) };
}

/** Measures, and prints each table as soon as it is whole. */
async function measure(heats: Heat[], options: Options, args: string[], style: Style | undefined): Promise<Run> {
  const { time, warming, servers, clients, rounds, concurrency, connections } = options;
  const { open, machine: remoteMachine } = await findServers(options);
  const settings = { time, warming, servers, clients, rounds, concurrency, connections };
  const run: Run = { command: commandLine(args), machine: describeMachine(), remoteMachine, settings, tables: [] };
  const allRounds = heats.flatMap((heat) => heat.suites.map(({ name }) => roundsOf(heat, name, rounds)));
  const progress = new Progress(process.stderr, sum(allRounds));
  if (style) console.log(style.heading(run));
  for (const heat of heats) {
    const table = await race(heat, settings, open, (name) => progress.advance(name));
    addRatios(table, run.tables);
    run.tables.push(table);
    progress.clear();
    if (style) console.log(style.table(table));
    for (const problem of problemsOf(table)) {
      console.error(`error: ${problem}`);
      process.exitCode = 1;
    }
  }
  return run;
}

async function load(path: string, options: Options, style: Style | undefined): Promise<Run> {
  const run: Run = await readFile(userPath(path), 'utf8')
    .then(JSON.parse)
    .catch((error) => Promise.reject(new Error(`Cannot load ${path}: ${messageOf(error)}`)));
  if (!Array.isArray(run?.tables)) throw new Error(`${path} is not the output of --json`);
  run.tables = run.tables
    .map((table) => ({ ...table, rows: table.rows.filter((row) => isSelected(row.suite, table.scenario, options)) }))
    .filter(({ rows }) => rows.length > 0);
  if (run.tables.length === 0) throw new Error(NOTHING_MATCHES);
  if (style) console.log([style.heading(run), ...run.tables.map(style.table)].join('\n'));
  return run;
}

async function main(args: string[]): Promise<void> {
  const options = parseOptions(args);
  const { published } = options;
  const publication = published && (await Publication.open(PROJECT, published === true ? [] : published));
  const findHeats = async (): Promise<Heat[]> => publication?.heats ?? select(options);
  if (options.list) return console.log(renderList(await findHeats(), options.json));
  if (options.serverOnly) {
    const { host, port = DEFAULT_REMOTE_PORT } = options;
    await acceptRemoteRuns(host, port);
    return console.log(`Waiting for --remote runs on ${authority({ host, port })}`);
  }
  const text = options.markdown ? markdown : terminal;
  const style = options.json ? undefined : text;
  const run = await (options.load
    ? load(options.load, options, style)
    : measure(await findHeats(), options, args, style));
  if (options.json) console.log(JSON.stringify(run, null, 2));
  if (options.svg) await writeFile(userPath(options.svg), renderChart(run));
  await publication?.write(run);
}

// Leaving through exit() is what kills the workers and removes their files.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}

main(process.argv.slice(2)).catch((error) => {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode = 1;
});
