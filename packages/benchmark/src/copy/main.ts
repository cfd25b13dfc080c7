// Times `sockety send` to `sockety receive`, from disk to disk, beside `rsync -a` to an rsync daemon.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { statfs } from 'node:fs/promises';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { describeMachine } from '../machine.js';
import { messageOf } from '../processes/link.js';
import { align, count, formatMachine, formatNumber, NONE } from '../report/format.js';
import { MiB } from '../workload.js';
import { type Copier, hasRsync, rsync, sockety } from './copiers.js';
import { copy, type Result, resume, type Source } from './jobs.js';
import { checksum, makeLarge, makeSmall } from './trees.js';

const MAX_MEMORY = 150;
const MAX_SHARE = 0.15;

interface Figures {
  /** Our time over rsync's; NaN without rsync. */
  readonly ratio: number;
  readonly memory: number;
  readonly share: number;
}

interface Row {
  readonly name: string;
  readonly target: string;
  /** Null if it cannot be told without rsync. */
  holds(figures: Figures): boolean | null;
}

/** One run gives a result for each row. */
interface Job {
  readonly rows: readonly Row[];
  /** Until the end, since ext4 makes files slowly just after many were deleted. */
  readonly keepsCopies?: boolean;
  run(copier: Copier, out: string, measured: boolean): Promise<Result[]>;
}

const within = (times: number, ratio: number): boolean | null => (Number.isNaN(ratio) ? null : ratio <= times);

function smallFiles(source: Source, files: number): Job {
  return {
    run: (copier, out, measured) => copy(copier, source, out, 2, measured),
    keepsCopies: true,
    rows: [
      { name: `${count(files, 'file')} of 1 KiB`, target: '1× rsync', holds: ({ ratio }) => within(1, ratio) },
      { name: 'The same again, unchanged', target: '2.5× rsync', holds: ({ ratio }) => within(2.5, ratio) },
    ],
  };
}

function largeFile(source: Source, mebibytes: number): Job[] {
  const whole: Row = {
    name: `One file of ${formatNumber(mebibytes)} MiB`,
    target: `1× rsync, ${MAX_MEMORY} MiB`,
    holds: ({ ratio, memory }) => memory < MAX_MEMORY && within(1, ratio),
  };
  const rest: Row = {
    name: 'The same, after a cut at 90%',
    target: `${100 * MAX_SHARE}% of the bytes`,
    holds: ({ share }) => share < MAX_SHARE,
  };
  return [
    { rows: [whole], run: (copier, out, measured) => copy(copier, source, out, 1, measured) },
    { rows: [rest], run: (copier, out) => resume(copier, source, out) },
  ];
}

const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
const peak = (values: (number | undefined)[]): number => Math.max(...values.filter((value) => value !== undefined));

/** `ours` begins with the run that measured memory, whose time does not count. */
function cellsOf(row: Row, ours: Result[], theirs: Result[]): string[] {
  const [ourTime, theirTime] = [ours.slice(1), theirs].map((results) => median(results.map(({ seconds }) => seconds)));
  const memories = [peak(ours.map((result) => result.senderMemory)), peak(ours.map((result) => result.receiverMemory))];
  const share = peak(ours.map((result) => result.share));
  const holds = row.holds({ ratio: ourTime / theirTime, memory: Math.max(...memories), share });
  return [
    row.name,
    ...[theirTime, ourTime, ourTime / theirTime, ...memories].map(formatNumber),
    Number.isFinite(share) ? `${formatNumber(100 * share)}%` : NONE,
    row.target,
    holds === null ? NONE : holds ? 'met' : 'missed',
  ];
}

async function measure(job: Job, copiers: Copier[], rounds: number, folder: string): Promise<string[][]> {
  const runs = new Map(copiers.map((copier) => [copier, [] as Result[][]]));
  const run = async (copier: Copier, measured: boolean): Promise<void> => {
    const out = join(mkdtempSync(join(folder, 'run-')), 'out');
    runs.get(copier)?.push(await job.run(copier, out, measured));
    if (!job.keepsCopies) rmSync(out, { recursive: true });
    // Or the next run would share the disk with writing this one's files.
    spawnSync('sync', ['-f', folder]);
  };
  await run(sockety, true);
  for (let round = 0; round < rounds; round++) {
    // Each goes first in turn, since one run leaves the disk with work for the next.
    for (const copier of round % 2 === 0 ? [...copiers].reverse() : copiers) await run(copier, false);
  }
  const resultsOf = (copier: Copier, i: number): Result[] => runs.get(copier)?.map((results) => results[i]) ?? [];
  return job.rows.map((row, i) => cellsOf(row, resultsOf(sockety, i), resultsOf(rsync, i)));
}

async function main(): Promise<void> {
  const option = (value: string) => ({ type: 'string', default: value }) as const;
  const { values } = parseArgs({ options: { mib: option('2048'), files: option('10000'), rounds: option('3') } });
  const [mebibytes, files, rounds] = [values.mib, values.files, values.rounds].map((text) => {
    if (/^\d+$/.test(text) && Number(values.rounds) > 0) return Number(text);
    throw new Error('--mib and --files take a whole number, where 0 leaves their jobs out, and --rounds one from 1');
  });
  const folder = mkdtempSync(join(tmpdir(), 'sockety-copy-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  const { bavail, bsize } = await statfs(folder);
  // rsync resumes into a second copy.
  const needed = 3 * mebibytes * MiB + (2 * rounds + 2) * files * bsize;
  if (bavail * bsize < needed) throw new Error(`${tmpdir()} needs ${Math.ceil(needed / MiB)} MiB free: set TMPDIR`);

  console.log(formatMachine(describeMachine()));
  console.log(`The median of ${count(rounds, 'round')}, from the start of the sender's process to its end`);
  const copiers = hasRsync() ? [sockety, rsync] : [sockety];
  if (copiers.length === 1) console.log('rsync is not installed, so it is skipped');

  const lines = [['', 'rsync s', 'sockety s', 'ratio', 'sender MiB', 'receiver MiB', 'carried', 'target', '']];
  const [small, large] = [join(folder, 'small'), join(folder, 'large')];
  if (files > 0) {
    makeSmall(small, files);
    const job = smallFiles({ path: small, checksum: await checksum(small) }, files);
    lines.push(...(await measure(job, copiers, rounds, folder)));
  }
  if (mebibytes > 0) {
    await makeLarge(large, mebibytes);
    for (const job of largeFile({ path: large, checksum: await checksum(large) }, mebibytes))
      lines.push(...(await measure(job, copiers, rounds, folder)));
  }
  for (const cells of align(lines, (column) => column === 0 || column > 6)) console.log(cells.join('  ').trimEnd());
}

for (const signal of ['SIGINT', 'SIGTERM'] as const)
  process.on(signal, () => process.exit(128 + constants.signals[signal]));

main().catch((error: unknown) => {
  console.error(`error: ${messageOf(error)}`);
  process.exit(1);
});
