import type { Machine } from '../machine.js';
import type { Ratio, Run } from '../results.js';
import { MiB } from '../workload.js';

export const NONE = '-';
/** The formatter of Markdown makes no column narrower. */
const NARROWEST = 3;

/** Three significant digits, or every digit before the point. */
export function formatNumber(value: number | null | undefined): string {
  if (value === null || value === undefined || !Number.isFinite(value)) return NONE;
  const digits = value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return value.toLocaleString('en', digits);
}

export function formatRatio(ratio: Ratio | undefined): string {
  return ratio ? `${ratio.ratio.toFixed(2)}× ${ratio.to}` : NONE;
}

export function formatMachine({ cpu, cores, memory, system, node }: Machine): string {
  return `${cpu}, ${cores} cores, ${Math.round(memory / 1024 / MiB)} GiB, ${system}, Node ${node}`;
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
}

export function formatSettings({ servers, clients, warming, time, rounds }: Run['settings']): string {
  const workers = `${count(servers, 'server')}, ${count(clients, 'client')}`;
  return `${workers}, ${warming / 1000} s of warm-up, ${time / 1000} s measured, ${count(rounds, 'round')}`;
}

/** Pads the cells of each column to one width: text to the left, numbers to the right. */
export function align(lines: string[][], isText: (column: number) => boolean): string[][] {
  const widths = lines[0].map((_, column) => Math.max(NARROWEST, ...lines.map((cells) => cells[column].length)));
  return lines.map((cells) =>
    cells.map((cell, column) => (isText(column) ? cell.padEnd(widths[column]) : cell.padStart(widths[column]))),
  );
}
