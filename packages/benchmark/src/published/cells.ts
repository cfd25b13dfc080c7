import { cpuPerCall, type Measurement, wireBytesPerCall } from '../measure/measurement.js';
import { formatNumber, NONE } from '../report/format.js';
import { type Result, type Row, ranOutOfMemory } from '../results.js';

/** Gives a row of the run. Whatever a table asks of it is what gets measured for that table. */
export type Lookup = (suite: string, scenario: string) => Row | undefined;

export type Read = (result: Result) => number | undefined;

const measured =
  (read: (measurement: Measurement) => number | undefined): Read =>
  ({ measurement }) =>
    read(measurement);

export const figure: Read = (result) => result.figure;
export const cpu = measured(cpuPerCall);
export const wire = measured(wireBytesPerCall);
export const p99 = measured(({ latency }) => latency?.p99);
export const note = (title: string): Read => measured(({ notes }) => notes[title]);
/** Rounded down, so that one failure in a thousand shows. */
export const success: Read = ({ successRate }) => Math.floor(successRate * 100);

/** One number of a row, to the three digits that a measurement is good for. */
export function cell(row: Row | undefined, read: Read = figure): string {
  if (!row) return NONE;
  if (!row.result) return ranOutOfMemory(row) ? 'out of memory' : 'failed';
  const text = formatNumber(Number(read(row.result)?.toPrecision(3)));
  return row.result.successRate < 1 && read !== success ? `${text} (with failures)` : text;
}

/** How many times the second row's number the first one's is. */
export function times(row: Row | undefined, other: Row | undefined, read: Read = figure): string {
  const [value, otherValue] = [row, other].map((each) => (each?.result && read(each.result)) ?? Number.NaN);
  const ratio = value / otherValue;
  return Number.isFinite(ratio) ? `${ratio.toPrecision(ratio < 100 ? 2 : 3)}×` : NONE;
}
