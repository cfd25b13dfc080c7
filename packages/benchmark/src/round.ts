import { combine, type Measurement } from './measure/measurement.js';
import type { OpenServers, Servers } from './processes/servers.js';
import { Workers } from './processes/workers.js';

/** How long a round may take beyond its warm-up and its time, before it counts as hung. */
const PATIENCE_MS = 90_000;

export interface RoundSettings {
  /** In ms, like `warming`. */
  time: number;
  warming: number;
  servers: number;
  clients: number;
  concurrency: number;
  connections: number;
}

/** Measures one suite in one scenario, in fresh processes. They are gone by the time it settles. */
export async function runRound(
  suite: string,
  scenario: string,
  settings: RoundSettings,
  openServers: OpenServers,
): Promise<Measurement> {
  const { time, warming, concurrency, connections } = settings;
  let fail!: (error: Error) => void;
  const failure = new Promise<never>((_, reject) => {
    fail = reject;
  });
  const serverSide = await openServers(fail);
  const workers = new Workers(fail);
  const limit = warming + time + PATIENCE_MS;
  const watchdog = setTimeout(() => fail(new Error(`No result after ${Math.round(limit / 1000)} s`)), limit);

  const measure = async (servers: Servers): Promise<Measurement> => {
    const clients = Array.from({ length: settings.clients }, () => workers.spawn('client'));
    const endpoints = await servers.start({ suite, scenario, count: settings.servers });
    const job = { suite, scenario, servers: endpoints, concurrency, connections, folder: workers.folder };
    await Promise.all(clients.map((client, index) => client.call('prepare', { ...job, index })));
    await Promise.all(clients.map((client) => client.call('warm', warming)));
    await servers.begin();
    const reports = await Promise.all(clients.map((client) => client.call('measure', time)));
    return combine(reports, await servers.end());
  };

  try {
    return await Promise.race([failure, measure(serverSide)]);
  } finally {
    clearTimeout(watchdog);
    await workers.stop();
    await serverSide.stop();
  }
}
