import { sum } from '../workload.js';
import { type Latency, summarize } from './histogram.js';
import type { Notes, Tally } from './meter.js';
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
  /** Those of the first client. A scenario that makes notes has no other. */
  notes: Notes;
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
    notes: tallies[0].notes,
    latency: summarize(tallies.map((tally) => tally.histogram)),
    client: addUsage(clients.map(({ usage }) => usage)),
    ...servers,
  };
}

/** The CPU time of all processes for each call, in µs. */
export function cpuPerCall({ client, front, server, qps }: Measurement): number {
  return ((client.cpu + (front?.cpu ?? 0) + server.cpu) / qps) * 1e6;
}

/** The bytes that the clients sent and received for each call. A server may also connect to its client. */
export function wireBytesPerCall({ client, front, server, succeeded, failed }: Measurement): number {
  const accepted = (front ?? server).wire;
  return accepted === null || client.wire === null ? Number.NaN : (accepted + client.wire) / (succeeded + failed);
}
