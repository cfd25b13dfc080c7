import { join } from 'node:path';
import type { Address, Endpoint } from '../driver.js';
import type { ServerReport } from '../measure/measurement.js';
import { addUsage } from '../measure/usage.js';
import { findScenario } from '../scenarios/index.js';
import { findSuite } from '../suites/index.js';
import { MiB } from '../workload.js';
import { createCertificate, SERVER_NAME } from './certificate.js';
import { type Worker, Workers } from './workers.js';

export const MAX_WORKERS = 256;

export interface ServerJob {
  suite: string;
  scenario: string;
  count: number;
}

/** The server side of one round, on this machine or another. */
export interface Servers {
  start(job: ServerJob): Promise<Endpoint[]>;
  /** Starts watching what the servers use. */
  begin(): Promise<void>;
  end(): Promise<ServerReport>;
  stop(): Promise<void>;
}

/** Opens the server side of a round. `onFailure` hears of a server that died. */
export type OpenServers = (onFailure: (error: Error) => void) => Promise<Servers>;

/** Servers on this machine. Each process takes the next port from `firstPort`, or any free one if that is 0. */
export function localServers(host: string, firstPort: number, onFailure: (error: Error) => void): Servers {
  const workers = new Workers(onFailure);
  const servers: Worker[] = [];
  const fronts: Worker[] = [];
  const usageOf = async (group: Worker[]) => addUsage(await Promise.all(group.map((worker) => worker.call('end'))));
  let taken = 0;

  return {
    async start(job) {
      if (!(job.count >= 1 && job.count <= MAX_WORKERS)) throw new Error(`There can be 1 to ${MAX_WORKERS} servers`);
      const { name, transport, load } = findSuite(job.suite);
      const { line, serverMemory } = findScenario(job.scenario);
      const { front } = await load();
      const tls = transport === 'tls' ? await createCertificate() : undefined;
      const nextAddress = (): Address => {
        const index = taken++;
        if (transport === 'unix') return { path: join(workers.folder, `${index}.sock`) };
        return { host, port: firstPort && firstPort + index };
      };
      const endpointAt = (address: Address): Endpoint => ({
        address,
        tls: tls && { ca: tls.cert, servername: SERVER_NAME },
        clientHost: host,
      });
      const spawn = async (role: string, watched: Worker[]): Promise<Worker> => {
        const worker = workers.spawn(role, serverMemory && [`--max-old-space-size=${serverMemory.heap / MiB}`]);
        watched.push(worker);
        if (serverMemory) await worker.call('limitMemory', serverMemory.resident);
        return worker;
      };
      const startOne = async (): Promise<Endpoint> => {
        let address = await (await spawn('server', servers)).call('serve', name, { address: nextAddress(), tls });
        if (front) {
          const listener = { address: nextAddress(), tls };
          address = await (await spawn('front', fronts)).call('front', name, listener, endpointAt(address));
        }
        if (line) address = await workers.spawn('proxy').call('line', nextAddress(), address, line);
        return endpointAt(address);
      };
      return Promise.all(Array.from({ length: job.count }, startOne));
    },
    async begin() {
      await Promise.all([...servers, ...fronts].map((worker) => worker.call('begin')));
    },
    async end() {
      const [server, front] = await Promise.all([usageOf(servers), usageOf(fronts)]);
      return fronts.length > 0 ? { server, front } : { server };
    },
    stop: () => workers.stop(),
  };
}
