import nodeCluster from 'node:cluster';
import { availableParallelism } from 'node:os';
import { misuse } from '../errors.js';
import { checkLimit } from '../limits.js';
import { checkOptionNames } from '../option-names.js';
import { Cluster, type ClusterOptions, type Settings } from './cluster.js';
import { type Closable, STOP_SIGNALS, work } from './worker.js';

export { Cluster, type ClusterEvents, type ClusterOptions } from './cluster.js';
export type { Closable } from './worker.js';

/**
 * Runs this program again in several workers, each of which calls `start` for a listening server.
 * In the primary it resolves with the `Cluster` once all are up, or rejects with why one is not. In a worker, with null.
 */
export function runCluster(
  start: () => Closable | Promise<Closable>,
  options?: ClusterOptions,
): Promise<Cluster | null>;
export async function runCluster(
  start: () => Closable | Promise<Closable>,
  options: ClusterOptions = {},
  ...extra: unknown[]
): Promise<Cluster | null> {
  if (typeof start !== 'function') throw misuse('runCluster() takes a function that returns a listening server');
  if (typeof options !== 'object' || options === null || extra.length > 0)
    throw misuse('After its function, runCluster() takes one object of options, such as { workers: 2 }');
  const settings = resolveOptions(options);
  if (nodeCluster.isWorker) {
    await work(start, settings);
    return null;
  }
  const cluster = new Cluster(settings);
  closeOnSignal(cluster);
  await cluster.start();
  return cluster;
}

function resolveOptions(options: ClusterOptions): Settings {
  const { workers = availableParallelism(), startTimeout = 30_000, stopTimeout = 15_000, ...others } = options;
  const limits = { workers, startTimeout, stopTimeout };
  checkOptionNames(others, Object.keys(limits), 'runCluster');
  for (const [name, limit] of Object.entries(limits)) checkLimit(name, limit);
  if (!Number.isInteger(workers)) throw misuse(`The option workers must be a whole number, not ${workers}`);
  return { ...limits, waitsForServers: options.stopTimeout === undefined };
}

function closeOnSignal(cluster: Cluster): void {
  const onSignal = (signal: NodeJS.Signals): void => {
    // Listening took away Node's default of exiting. A program that listens too will exit when it sees fit.
    if (process.listenerCount(signal) === 1) cluster.once('close', () => process.exit());
    void cluster.close();
  };
  // First, so that the program's `once` listeners are still there to be counted.
  for (const signal of STOP_SIGNALS) process.prependListener(signal, onSignal);
  cluster.once('close', () => {
    for (const signal of STOP_SIGNALS) process.off(signal, onSignal);
  });
}
