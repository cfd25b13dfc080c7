import { once } from 'node:events';
import { mkdirSync, readdirSync, statSync } from 'node:fs';
import net from 'node:net';
import { basename, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { type Copier, HOST } from './copiers.js';
import { start } from './processes.js';
import { checksum } from './trees.js';

const CUT_AT = 0.9;
/** For a receiver to put away what it has, as it would while a person types the command again. */
const PAUSE_AFTER_CUT = 500;

export interface Source {
  readonly path: string;
  readonly checksum: string;
}

export interface Result {
  /** From the start of the sender's process to its end. */
  readonly seconds: number;
  /** Peak resident sizes in MiB, where they are known. */
  readonly senderMemory?: number;
  readonly receiverMemory?: number;
  /** The bytes that crossed the link, both ways, as a share of the source. */
  readonly share?: number;
}

async function time(command: string[]): Promise<Result> {
  const began = performance.now();
  const { code, said, memory } = await start(command).ended;
  if (code !== 0) throw new Error(`${command.join(' ')} failed: ${said}`);
  return { seconds: (performance.now() - began) / 1000, senderMemory: memory };
}

/** Runs `work` against a new receiver, and checks what that has saved. */
async function receiving(
  copier: Copier,
  source: Source,
  out: string,
  work: (port: number) => Promise<Result[]>,
): Promise<Result[]> {
  mkdirSync(out);
  const { receiver, port } = await copier.listen(out);
  const results = await work(port);
  const { memory } = await receiver.stop();
  const name = basename(source.path);
  if (readdirSync(out).join() !== name || (await checksum(join(out, name))) !== source.checksum)
    throw new Error(`${copier.name} made a bad copy of ${name}`);
  return results.map((result) => ({ ...result, receiverMemory: memory }));
}

/** Copies a source `times` times to one place. Each after the first finds it there. */
export function copy(copier: Copier, source: Source, out: string, times: number, measured: boolean): Promise<Result[]> {
  return receiving(copier, source, out, async (port) => {
    const results: Result[] = [];
    while (results.length < times) results.push(await time(copier.send(port, source.path, { measured })));
    return results;
  });
}

/** Copies a file through a link that is cut near its end, and measures the same command run again. */
export function resume(copier: Copier, source: Source, out: string): Promise<Result[]> {
  const { size } = statSync(source.path);
  return receiving(copier, source, out, async (port) => {
    let carried = 0;
    let limit = CUT_AT * size;
    const link = net.createServer((near) => {
      const far = net.connect(port, HOST);
      for (const [from, to] of [
        [near, far],
        [far, near],
      ]) {
        from.on('error', () => to.destroy()).pipe(to);
        from.on('data', (chunk: Buffer) => {
          carried += chunk.length;
          if (carried > limit) for (const socket of [near, far]) socket.destroy();
        });
      }
    });
    await once(link.listen(0, HOST), 'listening');
    const command = copier.send((link.address() as net.AddressInfo).port, source.path, {
      resumable: true,
      measured: true,
    });
    if ((await start(command).ended).code === 0) throw new Error(`${copier.name} was not cut`);
    await setTimeout(PAUSE_AFTER_CUT);
    [carried, limit] = [0, Number.POSITIVE_INFINITY];
    const result = await time(command);
    link.close();
    return [{ ...result, share: carried / size }];
  });
}
