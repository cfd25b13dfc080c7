import { performance } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Operations } from '../driver.js';
import type { Meter } from '../measure/meter.js';
import { ignore } from '../network.js';
import { startStallingProxy } from '../processes/stalling-proxy.js';
import { COMPUTE_MS, createPayload, MiB } from '../workload.js';
import { connect, connectAll, type Figure, type Scenario } from './scenario.js';

/** Calls a second that one process can compute. */
const CAPACITY = 1000 / COMPUTE_MS;
const TIMEOUT_MS = 500;
const FLOOD_MS = 3000;
/** Calls a second of the client that takes no part in the overload. */
const LIGHT_RATE = 100;
/** Latency is normal again once so many calls in a row are each answered this soon. */
const NORMAL = { calls: 3, ms: 5 * COMPUTE_MS };

const UPLOADERS = 2000;
const UPLOAD_SIZE = 8 * MiB;
const STALLED_READERS = 200;
const UNREAD_REPLIES = 8;

/** Starts calls at a fixed rate, however slowly they are answered, and waits for them all. */
async function openLoop(rate: number, isOver: () => boolean, call: () => Promise<unknown>): Promise<void> {
  const startedAt = performance.now();
  const calls: Promise<unknown>[] = [];
  while (!isOver()) {
    const due = ((performance.now() - startedAt) * rate) / 1000;
    while (calls.length < due) calls.push(call());
    await sleep(1);
  }
  await Promise.all(calls);
}

/** The light client. Its calls are the ones that the meter counts and times. */
function callLightly(client: Operations, meter: Meter, isOver: () => boolean): Promise<void> {
  return openLoop(LIGHT_RATE, isOver, () => {
    const began = meter.begin();
    return client.code().then(
      (code) => (code === 0 ? meter.succeed(began) : meter.fail('Wrong answer')),
      (error) => meter.fail(error),
    );
  });
}

/** Resolves with the time at which latency was normal again. */
async function awaitRecovery(client: Operations): Promise<number> {
  let normalSince = performance.now();
  for (let normal = 0; normal < NORMAL.calls; ) {
    const began = performance.now();
    if ((await client.compute(TIMEOUT_MS)) && performance.now() - began <= NORMAL.ms) {
      normal++;
    } else {
      normal = 0;
      await sleep(COMPUTE_MS);
      normalSince = performance.now();
    }
  }
  return normalSince;
}

const goodput: Figure = { unit: '% of capacity', of: ({ notes }) => notes['% of capacity'] };

function flood(times: number): Scenario {
  return {
    name: `overload-${times}x`,
    about: `${COMPUTE_MS} ms of work, ${TIMEOUT_MS} ms timeouts, offered at ${times} times capacity`,
    manner: `The flood lasts ${FLOOD_MS / 1000} s. Success and latency are those of a light client beside it.`,
    needs: ['compute', 'code'],
    concurrency: 1,
    fixed: { warming: 500, time: FLOOD_MS, clients: 1, servers: 1, connections: 2 },
    figure: goodput,
    async prepare(context) {
      const [heavy, light] = await connectAll(context);
      return async (meter, warming) => {
        const endsAt = performance.now() + meter.duration;
        const isOver = (): boolean => performance.now() >= endsAt;
        let inTime = 0;
        const offer = async (): Promise<void> => {
          const began = performance.now();
          const answered = await heavy.compute(TIMEOUT_MS);
          if (answered && performance.now() - began <= TIMEOUT_MS && !isOver()) inTime++;
        };
        const [recoveredAt] = await Promise.all([
          sleep(meter.duration).then(() => awaitRecovery(heavy)),
          openLoop(CAPACITY * (warming ? 0.5 : times), isOver, offer),
          callLightly(light, meter, isOver),
        ]);
        meter.notes[goodput.unit] = (100 * inTime * COMPUTE_MS) / meter.duration;
        meter.notes['ms to recover'] = Math.max(0, recoveredAt - endsAt);
      };
    },
  };
}

const crowd: Scenario = {
  name: 'overload-memory',
  about: '2,000 clients offer 8 MiB each, and 200 never read their replies',
  manner:
    'The server has a 512 MiB heap. Success counts the uploads and a light client; latency is that of the latter.',
  needs: ['hold', 'download', 'code'],
  concurrency: 1,
  fixed: { warming: 0, clients: 1, servers: 1, connections: UPLOADERS },
  serverMemory: { heap: 512 * MiB, resident: 2048 * MiB },
  figure: { unit: 'peak MiB', lowerIsBetter: true, of: ({ server }) => server.memory / MiB },
  // The stalling proxy speaks TCP, and encrypting 16 GiB would take minutes.
  except: /-(unix|tls)$/,
  async prepare(context) {
    const { driver, endpoints } = context;
    const light = await connect(driver, endpoints[0]);
    const uploaders = await connectAll(context);
    const proxy = await startStallingProxy(endpoints[0]);
    const readers = await connectAll({ ...context, endpoints: Array(STALLED_READERS).fill(proxy.endpoint) });
    await Promise.all(readers.map((reader) => reader.code()));
    const data = createPayload(UPLOAD_SIZE);

    return async (meter) => {
      proxy.stall();
      for (const reader of readers) for (let n = 0; n < UNREAD_REPLIES; n++) reader.download(MiB).catch(ignore);
      let unanswered = uploaders.length;
      const upload = async (client: Operations): Promise<void> => {
        await client.hold(data).then(
          (size) => (size === data.length ? meter.succeed() : meter.fail('Wrong answer')),
          (error) => meter.fail(error),
        );
        unanswered--;
      };
      const began = performance.now();
      await Promise.all([...uploaders.map(upload), callLightly(light, meter, () => unanswered === 0)]);
      meter.notes['s in all'] = (performance.now() - began) / 1000;
    };
  },
};

export const overloadScenarios: Scenario[] = [flood(2), flood(10), crowd];
