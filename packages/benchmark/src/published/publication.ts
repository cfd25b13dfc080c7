import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Heat } from '../plan.js';
import { renderChart } from '../report/chart.js';
import { align, formatMachine } from '../report/format.js';
import { markdownGrid } from '../report/tables.js';
import type { Run } from '../results.js';
import { scenarios } from '../scenarios/index.js';
import { suites } from '../suites/index.js';
import type { Lookup } from './cells.js';
import { HEADLINE_SCENARIOS, HEADLINE_SUITES, publishedTables } from './tables.js';

const DOCUMENTS = ['docs/benchmarks.md', 'README.md'];
const CHART = 'docs/benchmarks.svg';
const MARKED = /(<!-- bench:([\w-]+) -->\n).*?(<!-- \/bench -->)/gs;

/** Three rounds of everything would take half an hour, so only the closest race of the headline has them. */
const CLOSE_RACE = { suites: ['sockety', 'ws'], rounds: 3 };

function renderTable(name: string, row: Lookup): string {
  const isText = (column: number): boolean => column === 0;
  return markdownGrid(align(publishedTables[name](row), isText), isText).join('\n');
}

function describeRun({ machine, settings: { warming, time } }: Run): string {
  return `Measured on ${formatMachine(machine)}, for ${time / 1000} s after ${warming / 1000} s of warm-up.`;
}

/** The tables that the documents have markers for, or those of them that were asked for by name. */
export class Publication {
  private constructor(
    private readonly root: string,
    private readonly names: string[],
  ) {}

  static async open(root: string, wanted: string[]): Promise<Publication> {
    const texts = await Promise.all(DOCUMENTS.map((path) => readFile(join(root, path), 'utf8')));
    const marked = [...texts.join('').matchAll(MARKED)].map(([, , name]) => name).filter((name) => name !== 'machine');
    const names = wanted.length > 0 ? wanted : marked;
    const known = Object.keys(publishedTables);
    const unknown = names.find((name) => !known.includes(name));
    if (unknown) throw new Error(`There is no table named ${JSON.stringify(unknown)}, only ${known.join(', ')}`);
    return new Publication(root, names);
  }

  /** The rows that its tables show, found by drawing the tables once with no results. */
  get heats(): Heat[] {
    const shown = new Set<string>();
    for (const name of this.names) publishedTables[name]((suite, scenario) => void shown.add(`${suite}/${scenario}`));
    return scenarios
      .map((scenario) => ({
        scenario,
        suites: suites.filter((suite) => shown.has(`${suite.name}/${scenario.name}`)),
        repeated: HEADLINE_SCENARIOS.includes(scenario.name) ? CLOSE_RACE : undefined,
      }))
      .filter((heat) => heat.suites.length > 0);
  }

  /** Reads the documents afresh, since they may have been edited during the run. */
  async write(run: Run): Promise<void> {
    const row: Lookup = (suite, scenario) =>
      run.tables.find((table) => table.scenario === scenario)?.rows.find((each) => each.suite === suite);
    const fill = (whole: string, start: string, name: string, end: string): string => {
      if (name !== 'machine' && !this.names.includes(name)) return whole;
      return `${start}\n${name === 'machine' ? describeRun(run) : renderTable(name, row)}\n\n${end}`;
    };
    for (const path of DOCUMENTS.map((document) => join(this.root, document))) {
      await writeFile(path, (await readFile(path, 'utf8')).replace(MARKED, fill));
    }
    if (this.names.includes('headline')) await writeFile(join(this.root, CHART), renderChart(charted(run)));
  }
}

/** The headline's calls, and the worst overload if it was measured. */
function charted(run: Run): Run {
  const tables = run.tables
    .filter(({ scenario }) => [...HEADLINE_SCENARIOS, 'overload-10x'].includes(scenario))
    .map((table) => ({ ...table, rows: table.rows.filter(({ suite }) => HEADLINE_SUITES.includes(suite)) }));
  return { ...run, tables };
}
