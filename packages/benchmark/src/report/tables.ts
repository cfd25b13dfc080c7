import { cpuPerCall, wireBytesPerCall } from '../measure/measurement.js';
import type { Usage } from '../measure/usage.js';
import { type Result, type Run, ranOutOfMemory, type Table } from '../results.js';
import { MiB } from '../workload.js';
import { align, count, formatMachine, formatNumber, formatRatio, formatSettings, NONE } from './format.js';

/** A way to print a run as text. */
export interface Style {
  heading(run: Run): string;
  table(table: Table): string;
}

interface Column {
  title: string;
  isText?: boolean;
  /** It means nothing where the meter counts only some of the load. */
  perCall?: boolean;
  cell(result: Result): string;
}

/** A cell with a value for the client, the front if there is one, and the server. */
function eachSide(title: string, read: (usage: Usage, calls: number) => number): Column {
  return {
    title,
    cell: ({ measurement: { client, front, server, succeeded, failed } }) =>
      (front ? [client, front, server] : [client, server])
        .map((usage) => formatNumber(Math.round(read(usage, succeeded + failed))))
        .join(' / '),
  };
}

function columnsOf({ unit, manner, rows }: Table): Column[] {
  const notes = new Set(rows.flatMap(({ result }) => Object.keys(result?.measurement.notes ?? {})));
  notes.delete(unit);
  const columns: Column[] = [
    // Rounded down, so that one failure in a million shows.
    { title: 'success', cell: ({ successRate }) => `${Math.floor(successRate * 10_000) / 100}%` },
    { title: 'QPS', perCall: true, cell: ({ measurement }) => formatNumber(measurement.qps) },
    { title: unit, cell: ({ figure, measurement }) => (figure === measurement.qps ? NONE : formatNumber(figure)) },
    ...[...notes].map(
      (title): Column => ({ title, cell: ({ measurement }) => formatNumber(measurement.notes[title]) }),
    ),
    { title: 'bulk MB/s', cell: ({ measurement }) => formatNumber(measurement.backgroundBytesPerSecond / 1e6 || null) },
    ...(['min', 'average', 'p50', 'p99', 'max'] as const).map(
      (key): Column => ({
        title: `${key === 'average' ? 'avg' : key} ms`,
        cell: ({ measurement }) => formatNumber(measurement.latency?.[key]),
      }),
    ),
    { title: 'CPU µs/call', perCall: true, cell: ({ measurement }) => formatNumber(cpuPerCall(measurement)) },
    { title: 'wire B/call', perCall: true, cell: ({ measurement }) => formatNumber(wireBytesPerCall(measurement)) },
    eachSide('CPU %', ({ cpu }) => cpu * 100),
    eachSide('RSS MiB', ({ memory }) => memory / MiB),
    { ...eachSide('heap B/call', ({ allocated }, calls) => allocated / calls), perCall: true },
    { title: 'to best peer', isText: true, cell: ({ bestPeer }) => formatRatio(bestPeer) },
    { title: 'to reference', isText: true, cell: ({ reference }) => formatRatio(reference) },
  ];
  return columns.filter(
    ({ cell, perCall }) => !(perCall && manner) && rows.some(({ result }) => result && cell(result) !== NONE),
  );
}

/** The titles and then the rows, padded. */
function gridOf(table: Table): { lines: string[][]; isText(column: number): boolean } {
  const columns = columnsOf(table);
  const isText = (column: number): boolean => column === 0 || Boolean(columns[column - 1].isText);
  const lines = table.rows.map((row) => {
    const { suite, result } = row;
    if (result) return [suite, ...columns.map(({ cell }) => cell(result))];
    return [`${suite} (${ranOutOfMemory(row) ? 'out of memory' : 'failed'})`, ...columns.map(() => NONE)];
  });
  return { lines: align([['suite', ...columns.map(({ title }) => title)], ...lines], isText), isText };
}

function describe({ about, manner, concurrency, connections }: Table): string {
  if (manner) return `${about}. ${manner}`;
  return `${about}. Each client has ${count(concurrency, 'call')} in flight on ${count(connections, 'connection')}.`;
}

function factsOf(run: Run): string[] {
  return [
    `Machine: ${formatMachine(run.machine)}`,
    ...(run.remoteMachine ? [`Servers' machine: ${formatMachine(run.remoteMachine)}`] : []),
    `Settings: ${formatSettings(run.settings)}`,
    'CPU, RSS and heap bytes allocated for each call are given as client / server.',
  ];
}

export const terminal: Style = {
  heading: (run) => factsOf(run).join('\n'),
  table(table) {
    const lines = gridOf(table).lines.map((cells) => `  ${cells.join('  ')}`.trimEnd());
    return ['', `${table.scenario}: ${describe(table)}`, ...lines].join('\n');
  },
};

/** The lines of a Markdown table, from cells that are padded already. */
export function markdownGrid([titles, ...rows]: string[][], isText: (column: number) => boolean): string[] {
  const rule = titles.map((title, column) => (isText(column) ? '-' : ':').padStart(title.length, '-'));
  return [titles, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`);
}

export const markdown: Style = {
  heading: (run) => [`Command: \`${run.command}\``, ...factsOf(run)].map((fact) => `- ${fact}`).join('\n'),
  table(table) {
    const { lines, isText } = gridOf(table);
    return ['', `### ${table.scenario}`, '', describe(table), '', ...markdownGrid(lines, isText)].join('\n');
  },
};
