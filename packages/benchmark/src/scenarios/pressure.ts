import type { Source } from '../driver.js';
import { createPayload, KiB, MiB, pump, repeatedChunks } from '../workload.js';
import { closedLoop, codeCall, connectAll, type Scenario } from './scenario.js';

const CHUNK_SIZE = 64 * KiB;
const OFFERED = 1024 * MiB;

const pausedReader: Scenario = {
  name: 'paused-reader',
  about: '1 GiB offered to a reader that never reads, while small calls go on',
  needs: ['stall', 'code'],
  concurrency: 1,
  figure: {
    unit: 'MiB grown',
    lowerIsBetter: true,
    of: ({ client, server, front }) => Math.max(client.growth, server.growth, front?.growth ?? 0) / MiB,
  },
  async prepare(context) {
    const clients = await connectAll(context);
    const chunk = createPayload(CHUNK_SIZE);
    // Copies, so that whoever holds the chunks pays for each.
    const source: Source = {
      size: OFFERED,
      writeTo: (sink) => pump(sink, OFFERED / CHUNK_SIZE, () => Buffer.from(chunk)),
    };
    return (meter, warming) => {
      if (!warming) clients[0].stall(source).catch((error) => meter.fail(error));
      return closedLoop(meter, clients, context.concurrency, codeCall);
    };
  },
};

const duringBulk: Scenario = {
  name: 'during-bulk',
  about: 'Small calls during a bulk transfer on the same connection',
  needs: ['stream', 'code'],
  concurrency: 1,
  figure: { unit: 'ms at p99', lowerIsBetter: true, of: ({ latency }) => latency?.p99 ?? Number.NaN },
  // HTTP/1 would put the calls on another connection.
  except: /^fastify/,
  async prepare(context) {
    const clients = await connectAll(context);
    const source = repeatedChunks(CHUNK_SIZE, 1024);
    return (meter) => {
      const transfers = clients.map(async (client) => {
        while (meter.running) {
          const received = await client.stream(source);
          if (received !== source.size) meter.fail('The bulk transfer lost bytes');
          meter.backgroundBytes += received;
        }
      });
      return Promise.all([...transfers, closedLoop(meter, clients, context.concurrency, codeCall)]);
    };
  },
};

export const pressureScenarios: Scenario[] = [pausedReader, duringBulk];
