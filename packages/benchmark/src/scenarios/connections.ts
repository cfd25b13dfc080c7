import { setTimeout as sleep } from 'node:timers/promises';
import type { Driver, Endpoint, Operations } from '../driver.js';
import { createPayload } from '../workload.js';
import { type Context, closedLoop, connect, itemRate, NO_INPUT, type Scenario } from './scenario.js';

const SUBSCRIBERS = 1000;
const IDLE_CONNECTIONS = 10_000;
const DIALS_AT_ONCE = 50;
/** Time for a server to let go of what it used for the last calls. */
const SETTLE_MS = 1000;

/** Visits every endpoint, a few at a time so that no accept queue overflows. */
async function forEachEndpoint({ endpoints }: Context, visit: (endpoint: Endpoint) => Promise<void>): Promise<void> {
  const queue = endpoints.values();
  const runLane = async (): Promise<void> => {
    for (const endpoint of queue) await visit(endpoint);
  };
  await Promise.all(Array.from({ length: DIALS_AT_ONCE }, runLane));
}

async function connectAndCall(driver: Driver, endpoint: Endpoint): Promise<Operations> {
  const client = await connect(driver, endpoint);
  if ((await client.code()) !== 0) throw new Error('Wrong answer');
  return client;
}

const broadcast: Scenario = {
  name: 'broadcast',
  about: '64 bytes to 1,000 clients, counted when all have them',
  needs: ['subscribe', 'broadcast'],
  concurrency: 8,
  fixed: { connections: SUBSCRIBERS },
  figure: itemRate(SUBSCRIBERS, 'deliveries/s'),
  async prepare(context) {
    const data = createPayload(64);
    const publishers = new Map<Endpoint, Operations>();
    const underWay = new Map<number, { missing: number; intact: boolean; resolve(intact: boolean): void }>();
    let published = 0;

    await forEachEndpoint(context, async (endpoint) => {
      const client = await connect(context.driver, endpoint);
      publishers.set(endpoint, client);
      // Broadcasts arrive in order, so a count tells which one this is.
      let received = 0;
      await client.subscribe(process.pid, (delivered) => {
        const sequence = received++;
        const delivery = underWay.get(sequence);
        if (!delivery) throw new Error('Received a broadcast that was never sent');
        delivery.intact &&= delivered.length === data.length;
        if (--delivery.missing > 0) return;
        underWay.delete(sequence);
        delivery.resolve(delivery.intact);
      });
    });

    const publish = (oneForEachServer: Operations[]): Promise<boolean> =>
      new Promise((resolve, reject) => {
        underWay.set(published++, { missing: SUBSCRIBERS, intact: true, resolve });
        for (const publisher of oneForEachServer) publisher.broadcast(data).catch(reject);
      });
    const exchange = { inputs: NO_INPUT, call: publish, check: (intact: boolean) => intact };
    return (meter) => closedLoop(meter, [[...publishers.values()]], context.concurrency, exchange);
  },
};

const setUp: Scenario = {
  name: 'connect',
  about: 'Connection set-up: connect, make one call, close',
  needs: ['code', 'close'],
  concurrency: 16,
  figure: itemRate(1, 'connections/s'),
  async prepare({ driver, endpoints, concurrency }) {
    return (meter) =>
      closedLoop(meter, endpoints, concurrency, {
        inputs: NO_INPUT,
        call: async (endpoint) => (await connectAndCall(driver, endpoint)).close(),
        check: () => true,
      });
  },
};

const idle: Scenario = {
  name: 'idle',
  about: "The server's heap and buffers for each of 10,000 idle connections",
  needs: ['code', 'close'],
  concurrency: DIALS_AT_ONCE,
  fixed: { connections: IDLE_CONNECTIONS },
  figure: { unit: 'bytes each', lowerIsBetter: true, of: ({ server, succeeded }) => server.retained / succeeded },
  async prepare(context) {
    const open: Operations[] = [];
    return async (meter, warming) => {
      if (warming) return;
      await forEachEndpoint(context, async (endpoint) => {
        const began = meter.begin();
        try {
          open.push(await connectAndCall(context.driver, endpoint));
          meter.succeed(began);
        } catch (error) {
          meter.fail(error);
        }
      });
      await sleep(SETTLE_MS);
    };
  },
};

export const connectionScenarios: Scenario[] = [broadcast, setUp, idle];
