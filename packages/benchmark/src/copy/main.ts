// Times `sockety send` to `sockety receive`, from disk to disk, against a bare pipe between the same files.
import { spawn } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { open, readdir, statfs } from 'node:fs/promises';
import { constants, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { describeMachine } from '../machine.js';
import { messageOf } from '../processes/link.js';
import { align, count, formatMachine, formatNumber } from '../report/format.js';
import { KiB, MiB } from '../workload.js';

const SOCKETY = join(dirname(require.resolve('sockety')), 'cli/main.js');
const BARE_PIPE = join(__dirname, 'bare-pipe.js');
const REPORT_MEMORY = 'data:text/javascript,process.on("exit",()=>console.error("KiB",process.resourceUsage().maxRSS))';
const SMALL_FILE_SIZE = KiB;
const FILES_IN_FOLDER = 100;

interface Copier {
  name: string;
  source: string;
  receive(out: string): string[];
  send(address: string): string[];
}

interface Timing {
  seconds: number;
  /** Peak resident sizes, in MiB. */
  memory: [sender: number, receiver: number];
}

function start(args: string[]): { address: Promise<string>; peakMemory: Promise<number> } {
  const child = spawn(process.execPath, ['--import', REPORT_MEMORY, ...args], { stdio: ['ignore', 'ignore', 'pipe'] });
  const kill = (): boolean => child.kill('SIGKILL');
  process.prependListener('exit', kill);
  let said = '';
  const address = new Promise<string>((resolve) => {
    child.stderr.on('data', (chunk: Buffer) => {
      said += chunk;
      const found = /Listening on (\S+)\n/.exec(said);
      if (found) resolve(found[1]);
    });
  });
  const peakMemory = once(child, 'close').then(([code]) => {
    process.off('exit', kill);
    if (code !== 0) throw new Error(`${args.join(' ')} failed: ${said}`);
    return Number(/KiB (\d+)/.exec(said)?.[1]) / KiB;
  });
  return { address, peakMemory };
}

/** From the start of the sender's process to its end. */
async function time({ receive, send }: Copier, out: string): Promise<Timing> {
  const receiver = start(receive(out));
  const address = await Promise.race([receiver.address, receiver.peakMemory.then(String)]);
  const began = performance.now();
  const senderMemory = await start(send(address)).peakMemory;
  return { seconds: (performance.now() - began) / 1000, memory: [senderMemory, await receiver.peakMemory] };
}

async function checksum(path: string): Promise<string> {
  const hash = createHash('sha1');
  if (statSync(path).isDirectory()) {
    for (const name of (await readdir(path)).sort()) hash.update(name + (await checksum(join(path, name))));
  } else for await (const chunk of createReadStream(path, { highWaterMark: MiB })) hash.update(chunk);
  return hash.digest('hex');
}

async function makeSources(large: string, mebibytes: number, small: string, files: number): Promise<void> {
  const handle = await open(large, 'w');
  for (let i = 0; i < mebibytes; i++) await handle.writeFile(randomBytes(MiB));
  // Or else the first round would share the disk with writing its own source.
  await handle.sync();
  await handle.close();
  for (let i = 0; i < files; i++) {
    const folder = join(small, String(Math.floor(i / FILES_IN_FOLDER)));
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${i}.bin`), randomBytes(SMALL_FILE_SIZE));
  }
}

function copiers(large: string, small: string): Copier[] {
  const sockety = (name: string, source: string): Copier => ({
    name,
    source,
    receive: (out) => [SOCKETY, 'receive', ':0', '--out', out, '--once'],
    send: (address) => [SOCKETY, 'send', address, source],
  });
  const pipe = (buffer: number): Copier => ({
    name: `net pipe, ${buffer / KiB} KiB buffers`,
    source: large,
    receive: (out) => [BARE_PIPE, 'receive', join(out, 'source'), String(buffer)],
    send: (address) => [BARE_PIPE, 'send', address, large, String(buffer)],
  });
  return [pipe(64 * KiB), pipe(MiB), sockety('sockety, one file', large), sockety('sockety, small files', small)];
}

async function main(): Promise<void> {
  const option = (value: string) => ({ type: 'string', default: value }) as const;
  const { values } = parseArgs({ options: { mib: option('2048'), files: option('10000'), rounds: option('3') } });
  const [mebibytes, files, rounds] = [values.mib, values.files, values.rounds].map((text) => {
    if (/^[1-9]\d*$/.test(text)) return Number(text);
    throw new Error(`--mib, --files and --rounds take a whole number from 1, not "${text}"`);
  });
  const folder = mkdtempSync(join(tmpdir(), 'sockety-copy-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  const { bavail, bsize } = await statfs(folder);
  const needed = 2 * (mebibytes * MiB + files * bsize);
  if (bavail * bsize < needed) throw new Error(`${tmpdir()} needs ${Math.ceil(needed / MiB)} MiB free: set TMPDIR`);

  const [large, small, out] = ['large/source', 'small/source', 'out'].map((path) => join(folder, path));
  mkdirSync(dirname(large));
  await makeSources(large, mebibytes, small, files);
  const expected = { [large]: await checksum(large), [small]: await checksum(small) };
  const rows = copiers(large, small).map((copier) => ({ copier, timings: [] as Timing[] }));
  for (let round = 0; round < rounds; round++) {
    for (const { copier, timings } of rows) {
      mkdirSync(out);
      timings.push(await time(copier, out));
      if ((await checksum(join(out, 'source'))) !== expected[copier.source])
        throw new Error(`${copier.name}: bad copy`);
      rmSync(out, { recursive: true });
    }
  }

  const medians = rows.map(({ timings }) => timings.map(({ seconds }) => seconds).sort((a, b) => a - b)[rounds >> 1]);
  const fastestPipe = Math.min(medians[0], medians[1]);
  const lines = rows.map(({ copier, timings }, i) => [
    copier.name,
    formatNumber(medians[i]),
    ...(copier.source === large
      ? [
          `${formatNumber((mebibytes * MiB) / 1e6 / medians[i])} MB/s`,
          `${Math.round((100 * fastestPipe) / medians[i])}%`,
        ]
      : [`${formatNumber(files / medians[i])} files/s`, '-']),
    ...[0, 1].map((end) => formatNumber(Math.max(...timings.map(({ memory }) => memory[end])))),
  ]);
  const heading = ['', 'seconds', 'rate', 'of faster pipe', 'sender MiB', 'receiver MiB'];
  console.log(formatMachine(describeMachine()));
  console.log(
    `One file of ${mebibytes} MiB; ${count(files, 'file')} of 1 KiB; the median of ${count(rounds, 'round')}`,
  );
  for (const cells of align([heading, ...lines], (column) => column === 0)) console.log(cells.join('  '));
}

for (const signal of ['SIGINT', 'SIGTERM'] as const)
  process.on(signal, () => process.exit(128 + constants.signals[signal]));

main().catch((error: unknown) => {
  console.error(`error: ${messageOf(error)}`);
  process.exit(1);
});
