import type { Attributes, BatchObservableResult } from '@opentelemetry/api';
import { Server, type ServerStats, SocketyError } from '../index.js';
import { checkOptionNames } from '../option-names.js';
import { type MetricsOptions, meterOf } from './options.js';
import { addServer } from './server-address.js';

type Metric = readonly [stat: keyof ServerStats, name: string, unit: string, description: string];

const LEVELS: readonly Metric[] = [
  ['connections', 'connections', '{connection}', 'Connections that are open'],
  ['runningHandlers', 'handlers.running', '{handler}', 'Handlers that have not ended'],
  ['waitingMessages', 'messages.waiting', '{message}', 'Messages that wait for a handler'],
  ['heldBytes', 'memory.held', 'By', 'Memory that counts against maxMemory'],
  ['queuedBytes', 'memory.unsent', 'By', 'Bytes in memory that have not left yet'],
];

const TOTALS: readonly Metric[] = [
  ['shedCalls', 'calls.shed', '{call}', 'Calls that never started, being cancelled, expired or hopeless'],
];

/** Tells the servers of one process apart. */
function attributesOf(server: Server): Attributes {
  const bound = server.address();
  if (bound === null) return {};
  return addServer(
    {},
    typeof bound === 'string' ? { host: bound, port: undefined } : { host: bound.address, port: bound.port },
  );
}

/** Reports a server's load as metrics, until it closes. They are read when the SDK collects, so a call pays nothing. */
export function serverMetrics(server: Server, options: MetricsOptions = {}): void {
  if (!(server instanceof Server)) throw new SocketyError('MISUSE', 'serverMetrics() takes a server');
  const meter = meterOf(checkOptionNames(options, ['meterProvider'], 'serverMetrics'));
  const create =
    (kind: 'createObservableUpDownCounter' | 'createObservableCounter') =>
    ([stat, name, unit, description]: Metric) => ({
      stat,
      instrument: meter[kind](`sockety.server.${name}`, { unit, description }),
    });
  const metrics = [
    ...LEVELS.map(create('createObservableUpDownCounter')),
    ...TOTALS.map(create('createObservableCounter')),
  ];
  const instruments = metrics.map(({ instrument }) => instrument);

  let attributes: Attributes = {};
  const observe = (result: BatchObservableResult): void => {
    // A server that drains has no address any more, and is still the same series.
    attributes = { ...attributes, ...attributesOf(server) };
    const { stats } = server;
    for (const { stat, instrument } of metrics) result.observe(instrument, stats[stat], attributes);
  };
  meter.addBatchObservableCallback(observe, instruments);
  server.once('close', () => meter.removeBatchObservableCallback(observe, instruments));
}
