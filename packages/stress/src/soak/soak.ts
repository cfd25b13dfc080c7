import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { generate } from 'selfsigned';
import { printCounts } from '../command.js';
import { Random } from '../random.js';
import type { Address, Assignment, Memory } from './messages.js';
import { Results, Supervisor } from './supervisor.js';

const MiB = 1024 * 1024;
/** Room for compiled code in the heap, and among the buffers for full slab pools and the payloads under way. */
const MAX_GROWTH: Memory = { heap: 2 * MiB, buffers: 8 * MiB };
/** With fewer, about half a minute's worth, a process is still warming up. */
const MIN_SAMPLES = 60;

type Role = Omit<Assignment, 'seed' | 'tls'>;

/** Compares the second quarter of a run with the last, each by its lowest sample, when the least was under way. */
function judgeMemory({ name, memory }: Supervisor, kind: keyof Memory, results: Results): string {
  if (memory.length < MIN_SAMPLES) return `${name}, ${kind}: the run is too short to judge`;
  const quarter = Math.floor(memory.length / 4);
  const lowest = (samples: Memory[]): number => samples.reduce((low, sample) => Math.min(low, sample[kind]), Infinity);
  const early = lowest(memory.slice(quarter, 2 * quarter));
  const late = lowest(memory.slice(-quarter));
  if (late - early > MAX_GROWTH[kind]) results.findings.add(`${name}: its memory grows (${kind})`);
  return `${name}, ${kind}: from ${(early / MiB).toFixed(1)} to ${(late / MiB).toFixed(1)} MiB`;
}

/**
 * Joins two clients to two servers, one on TLS and one on a Unix socket. One client and one server are stopped and
 * started again and again; the other two live through it all, and their memory must stay flat.
 */
export async function soak(seed: number, duration: number): Promise<boolean> {
  const random = new Random(seed);
  const results = new Results();
  const folder = await mkdtemp(join(tmpdir(), 'sockety-soak-'));
  const path = join(folder, 'server.sock');
  const { private: key, cert } = await generate([{ name: 'commonName', value: 'localhost' }], {
    keyType: 'ec',
    algorithm: 'sha256',
  });
  const start = (name: string, assignment: Role): Supervisor =>
    new Supervisor(name, { ...assignment, seed: random.uint32(), tls: { key, cert } }, results);

  const server = start('the steady server', { listen: 0 });
  const port = (await server.started) as Address;
  const dialling = { dial: [port, path], steadyAddress: port };
  const client = start('the steady client', dialling);
  await client.started;
  const endsAt = Date.now() + duration;

  const churn = async (name: string, assignment: Role): Promise<void> => {
    while (Date.now() < endsAt && results.findings.size === 0) {
      const victim = start(name, assignment);
      await victim.started;
      await sleep(random.between(200, 2000));
      const graceful = assignment.listen !== undefined && random.chance(0.3);
      await victim.stop(graceful ? 'SIGTERM' : 'SIGKILL');
      results.add(graceful ? 'processes drained' : 'processes killed', 1);
    }
  };
  await Promise.all([churn('a restarted server', { listen: path }), churn('a restarted client', dialling)]);
  await client.stop('SIGKILL');
  await server.stop('SIGKILL');
  await rm(folder, { recursive: true });

  printCounts([...results.counts].sort());
  for (const steady of [server, client]) {
    for (const kind of ['heap', 'buffers'] as const) console.log(judgeMemory(steady, kind, results));
  }
  for (const finding of results.findings) console.log(finding);
  const passed = results.findings.size === 0;
  console.log(passed ? 'Passed: no corrupt byte, no hang' : `Failed. For like traffic: npm run soak -- --seed ${seed}`);
  return passed;
}
