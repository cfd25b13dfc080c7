import type { Machine } from './machine.js';
import type { Measurement } from './measure/measurement.js';
import { OUT_OF_MEMORY } from './processes/link.js';
import type { Suite } from './suites/index.js';

// A whole run, as `--json` prints it and `--load` reads it.

export interface Settings {
  time: number;
  warming: number;
  servers: number;
  clients: number;
  rounds: number;
  /** Unset when each scenario has its own, like `connections`. */
  concurrency?: number;
  connections?: number;
}

export interface Row extends Pick<Suite, 'kind' | 'transport'> {
  suite: string;
  /** Why there is no result. */
  error?: string;
  result?: Result;
}

export interface Result {
  /** The scenario's figure in the median round. */
  figure: number;
  /** The figure in each round. */
  rounds: number[];
  /** Over all rounds, like `firstError`. */
  successRate: number;
  firstError?: string;
  /** The median round. */
  measurement: Measurement;
  bestPeer?: Ratio;
  reference?: Ratio;
}

/** Above 1 is better, whichever way the figure points. */
export interface Ratio {
  to: string;
  ratio: number;
}

export interface Table {
  scenario: string;
  about: string;
  manner?: string;
  unit: string;
  lowerIsBetter: boolean;
  concurrency: number;
  connections: number;
  rows: Row[];
}

export interface Run {
  command: string;
  machine: Machine;
  /** The servers' machine, in remote mode. */
  remoteMachine?: Machine;
  settings: Settings;
  tables: Table[];
}

/** Whether the row's server passed the memory limit of its scenario. */
export function ranOutOfMemory({ error }: Row): boolean {
  return error?.includes(OUT_OF_MEMORY) ?? false;
}

/** Failed calls and rows with no result, a line for each row. A peer that runs out of memory is a result. */
export function problemsOf({ scenario, rows }: Table): string[] {
  return rows.flatMap((row) => {
    const problem = row.error ?? row.result?.firstError;
    return problem === undefined || (row.kind === 'peer' && ranOutOfMemory(row))
      ? []
      : [`${row.suite}/${scenario}: ${problem}`];
  });
}
