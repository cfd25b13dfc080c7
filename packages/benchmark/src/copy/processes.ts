import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { KiB } from '../workload.js';

const REPORT_MEMORY = 'data:text/javascript,process.on("exit",()=>console.error("KiB",process.resourceUsage().maxRSS))';

/** The start of a command that runs a Node program. `measured` slows its start, and makes it report its memory. */
export const node = (measured: boolean): string[] => [
  process.execPath,
  ...(measured ? ['--import', REPORT_MEMORY] : []),
];

export interface Ending {
  readonly code: number | null;
  readonly said: string;
  /** The peak resident size in MiB, if it was reported. */
  readonly memory: number | undefined;
}

export interface Running {
  /** Resolves with the first group of `pattern`, once stderr has it. */
  says(pattern: RegExp): Promise<string>;
  stop(): Promise<Ending>;
  readonly ended: Promise<Ending>;
}

export function start([program, ...args]: string[]): Running {
  const child = spawn(program, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  const kill = (): boolean => child.kill('SIGKILL');
  process.prependListener('exit', kill);
  let said = '';
  child.stderr.on('data', (chunk: Buffer) => {
    said += chunk;
  });
  const ended = once(child, 'close').then(([code]): Ending => {
    process.off('exit', kill);
    const peak = /KiB (\d+)/.exec(said)?.[1];
    return { code, said, memory: peak === undefined ? undefined : Number(peak) / KiB };
  });
  return {
    ended,
    says: (pattern) =>
      new Promise((resolve, reject) => {
        child.stderr.on('data', () => {
          const found = pattern.exec(said);
          if (found) resolve(found[1]);
        });
        ended.then(() => reject(new Error(`${program} ended early: ${said}`)), reject);
      }),
    stop() {
      child.kill('SIGTERM');
      return ended;
    },
  };
}
