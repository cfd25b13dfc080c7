import nodeCluster from 'node:cluster';
import { availableParallelism } from 'node:os';
import { inspect } from 'node:util';
import { misuse } from '../errors.js';
import { refuseMisspelt } from '../option-names.js';
import { Cluster, type ClusterOptions } from './cluster.js';
import { type Closable, STOP_SIGNALS, work } from './worker.js';

export { Cluster, type ClusterEvents, type ClusterOptions } from './cluster.js';
export type { Closable } from './worker.js';

/**
 * Runs this program again in several workers, each of which calls `start` for a listening server.
 * In the primary it resolves with the `Cluster` once all are up, or rejects with why one is not. In a worker, with null.
 */
export async function runCluster(
  start: () => Closable | Promise<Closable>,
  options: ClusterOptions = {},
): Promise<Cluster | null> {
  if (typeof start !== 'function') throw misuse('runCluster() takes a function that returns a listening server');
  if (nodeCluster.isWorker) {
    await work(start);
    return null;
  }
  const cluster = new Cluster(resolveOptions(options));
  closeOnSignal(cluster);
  await cluster.start();
  return cluster;
}

function resolveOptions(options: ClusterOptions): Required<ClusterOptions> {
  const { workers = availableParallelism(), startTimeout = 30_000, stopTimeout = 15_000 } = options;
  refuseMisspelt(options, ['workers', 'startTimeout', 'stopTimeout']);
  if (!Number.isInteger(workers) || workers < 1)
    throw misuse(`The option workers must be a whole number from 1 up, not ${inspect(workers)}`);
  for (const [name, value] of Object.entries({ startTimeout, stopTimeout })) {
    if (typeof value !== 'number' || !(value > 0))
      throw misuse(`The option ${name} must be a positive number or Infinity, not ${inspect(value)}`);
  }
  return { workers, startTimeout, stopTimeout };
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
