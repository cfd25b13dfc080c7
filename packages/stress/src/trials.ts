import { inspect } from 'node:util';
import { type Options, printCounts, runCommand } from './command.js';

/** The result of one seed. */
export interface Trial {
  /** What went wrong, the likeliest cause first. */
  readonly findings: readonly string[];
  /** Added up for the summary. */
  readonly counts: Readonly<Record<string, number>>;
  /** What to show when the seed is run alone. */
  details(): unknown;
}

type RunTrial = (seed: number) => Promise<Trial>;

const DEFAULT_SEEDS = 10_000;

/** Findings that differ only in their numbers are of one kind. */
const kindOf = (finding: string): string => finding.replace(/ \(\w+\)|-?\d+/g, '');

async function runOne(runTrial: RunTrial, seed: number): Promise<boolean> {
  const { findings, counts, details } = await runTrial(seed);
  console.log(inspect(details(), { depth: null, breakLength: 160, compact: 4 }));
  printCounts(Object.entries(counts));
  console.log([`Seed ${seed} ${findings.length === 0 ? 'passed' : 'failed:'}`, ...findings].join('\n  '));
  return findings.length === 0;
}

async function runMany(
  script: string,
  runTrial: RunTrial,
  { seed: first = 1, seeds, time }: Options,
): Promise<boolean> {
  // Stacks are much of the cost of a run, and a seed that is run alone has them.
  Error.stackTraceLimit = 0;
  const most = seeds ?? (time === undefined ? DEFAULT_SEEDS : Number.POSITIVE_INFINITY);
  const startedAt = Date.now();
  const totals = new Map<string, number>();
  const kinds = new Set<string>();
  let ran = 0;
  let failed = 0;
  for (; ran < most && (time === undefined || Date.now() - startedAt < time); ran++) {
    const seed = first + ran;
    const { findings, counts } = await runTrial(seed);
    for (const [name, count] of Object.entries(counts)) totals.set(name, (totals.get(name) ?? 0) + count);
    if (findings.length === 0) continue;
    failed++;
    if (kinds.has(kindOf(findings[0]))) continue;
    kinds.add(kindOf(findings[0]));
    console.log(`${findings[0]}\n  To repeat it: npm run ${script} -- --seed ${seed}`);
  }
  printCounts(totals);
  const seconds = ((Date.now() - startedAt) / 1000).toFixed(1);
  console.log(`${ran} seeds from ${first} in ${seconds} s: ${failed === 0 ? 'all passed' : `${failed} failed`}`);
  return failed === 0;
}

/** The command of an npm script that tries one seed after another. */
export function runTrials(script: string, runTrial: RunTrial): Promise<void> {
  const usage = `Usage: npm run ${script} -- [options]
  --seeds <count>    how many seeds to run (${DEFAULT_SEEDS}, unless --time is given)
  --time <duration>  when to stop, such as 30s or 10m
  --seed <seed>      the first seed (1); given alone, runs just that seed and shows its plan`;
  return runCommand(usage, ['seed', 'seeds', 'time'], (options) =>
    options.seed !== undefined && options.seeds === undefined && options.time === undefined
      ? runOne(runTrial, options.seed)
      : runMany(script, runTrial, options),
  );
}
