// The entry point of every worker process. It plays one part in one round, and is then killed.
import type { Address, Endpoint, Listener } from '../driver.js';
import type { ClientReport } from '../measure/measurement.js';
import { Meter } from '../measure/meter.js';
import { heldBytes, type Usage, watchUsage } from '../measure/usage.js';
import { followConnections } from '../measure/wire.js';
import { findScenario } from '../scenarios/index.js';
import type { Load } from '../scenarios/scenario.js';
import { findSuite } from '../suites/index.js';
import { MiB } from '../workload.js';
import { startLineProxy } from './line-proxy.js';
import { answer, OUT_OF_MEMORY, type Reply, type Request } from './link.js';

export interface ClientJob {
  suite: string;
  scenario: string;
  servers: Endpoint[];
  /** Which client this is, from 0. */
  index: number;
  connections: number;
  concurrency: number;
  folder: string;
}

const MEMORY_CHECK_MS = 10;

let heldAtRest = 0;
let load: Load;
let stopWatching: () => Usage;

function atRest<Result>(result: Result): Result {
  heldAtRest = heldBytes();
  return result;
}

const api = {
  async serve(suite: string, listener: Listener): Promise<Address> {
    return atRest(await (await findSuite(suite).load()).serve(listener));
  },

  async front(suite: string, listener: Listener, upstream: Endpoint): Promise<Address> {
    const driver = await findSuite(suite).load();
    if (!driver.front) throw new Error(`${suite} has nothing to put before its server`);
    return atRest(await driver.front(listener, upstream));
  },

  line: startLineProxy,

  /** Gives up past this resident size, as in a container, before it can harm the machine. */
  limitMemory(limit: number): void {
    const reply: Reply = { error: `${OUT_OF_MEMORY} at ${limit / MiB} MiB` };
    setInterval(() => process.memoryUsage.rss() > limit && process.send?.(reply), MEMORY_CHECK_MS);
  },

  begin(): void {
    stopWatching = watchUsage(heldAtRest);
  },

  end(): Usage {
    return stopWatching();
  },

  async prepare({ suite, scenario, servers, index, connections, concurrency, folder }: ClientJob): Promise<void> {
    const driver = atRest(await findSuite(suite).load());
    const endpoints = Array.from(
      { length: connections },
      (_, n) => servers[(index * connections + n) % servers.length],
    );
    load = await findScenario(scenario).prepare({ driver, endpoints, concurrency, folder });
  },

  async warm(duration: number): Promise<void> {
    if (duration > 0) await load(new Meter(duration), true);
  },

  async measure(duration: number): Promise<ClientReport> {
    api.begin();
    const meter = new Meter(duration);
    await load(meter, false);
    return { tally: meter.finish(), usage: api.end() };
  },
};

export type WorkerApi = typeof api;

followConnections();
process.on('message', async (request: Request) => process.send?.(await answer(api, request)));
// Even a parent that was killed outright leaves no worker behind.
process.on('disconnect', () => process.exit());
