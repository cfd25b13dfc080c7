import { Readable } from 'node:stream';
import { type BrokerOptions, type Context, ServiceBroker } from 'moleculer';
import { SocketyTransporter, type TransporterOptions } from 'sockety/moleculer';
import { afterAll, vi } from 'vitest';

export const PATIENCE = 20_000;
export const CHUNK = Buffer.alloc(64 * 1024, 1);

const brokers: ServiceBroker[] = [];
afterAll(() => Promise.all(brokers.map((broker) => broker.stop())));

/** A broker whose service, named after it, has the actions below. `streams` gathers what `keep` was given. */
export async function start(nodeID: string, options: TransporterOptions, brokerOptions?: BrokerOptions) {
  const transporter = new SocketyTransporter({ listen: 'tcp://127.0.0.1:0', closeTimeout: 100, ...options });
  const broker = new ServiceBroker({ nodeID, transporter, logger: false, ...brokerOptions });
  const warnings = vi.spyOn(broker.transit.tx.logger, 'warn');
  const fatal = vi.spyOn(broker, 'fatal').mockImplementation(() => {});
  const streams: Readable[] = [];
  const sizes: number[] = [];
  broker.createService({
    name: nodeID,
    events: {
      text: (context: Context<string>) => void sizes.push(context.params.length),
      boom: (_context: Context) => Promise.reject(new Error('Boom')),
    },
    actions: {
      echo: ({ params }) => params,
      repeat: ({ params }) => 'x'.repeat(params.size),
      keep: ({ params }) => void streams.push(params),
      give: ({ params }) => streams[streams.push(source(params.chunks, params.objects).stream) - 1],
      instance: () => broker.instanceID,
    },
  });
  brokers.push(broker);
  await broker.start();
  return { broker, address: transporter.address as string, warnings, fatal, streams, sizes };
}

/** The second only dials. */
export async function startPair(options: TransporterOptions = {}, brokerOptions = (): BrokerOptions => ({})) {
  const server = await start('server', options, brokerOptions());
  const client = await start('client', { ...options, listen: undefined, seeds: [server.address] }, brokerOptions());
  await client.broker.waitForServices('server', PATIENCE, 10);
  return { server, client: client.broker };
}

export function source(chunks: number, objectMode = false) {
  const progress = { given: 0 };
  const stream = new Readable({
    objectMode,
    read() {
      this.push(progress.given++ < chunks ? (objectMode ? { n: progress.given } : CHUNK) : null);
    },
  });
  return { stream, progress };
}
