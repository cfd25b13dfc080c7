import { sum } from '../workload.js';
import { type Latency, summarize } from './histogram.js';
import type { Tally } from './meter.js';
import { addUsage, type Usage } from './usage.js';

export interface ClientReport {
  tally: Tally;
  usage: Usage;
}

export interface ServerReport {
  server: Usage;
  /** The relay or gateway of a suite that has one. */
  front?: Usage;
}

/** One round of one suite in one scenario, over all its workers. */
export interface Measurement extends ServerReport {
  succeeded: number;
  failed: number;
  firstError?: string;
  qps: number;
  backgroundBytesPerSecond: number;
  /** In ms. */
  latency: Latency | null;
  client: Usage;
}

export function combine(clients: ClientReport[], servers: ServerReport): Measurement {
  const tallies = clients.map(({ tally }) => tally);
  const seconds = Math.max(...tallies.map((tally) => tally.seconds));
  const succeeded = sum(tallies.map((tally) => tally.succeeded));
  return {
    succeeded,
    failed: sum(tallies.map((tally) => tally.failed)),
    firstError: tallies.find((tally) => tally.firstError)?.firstError,
    qps: succeeded / seconds,
    backgroundBytesPerSecond: sum(tallies.map((tally) => tally.backgroundBytes)) / seconds,
    latency: summarize(tallies.map((tally) => tally.histogram)),
    client: addUsage(clients.map(({ usage }) => usage)),
    ...servers,
  };
}
