import { type ChildProcess, fork } from 'node:child_process';
import { join } from 'node:path';
import { type Address, type Assignment, HANG_TIME, type Memory, type Report } from './messages.js';

/** What all the processes of a soak have reported. */
export class Results {
  readonly counts = new Map<string, number>();
  readonly findings = new Set<string>();

  add(name: string, count: number): void {
    this.counts.set(name, (this.counts.get(name) ?? 0) + count);
  }
}

/** Watches one peer process: it must keep reporting, and end only when it is told to. */
export class Supervisor {
  readonly memory: Memory[] = [];
  /** Resolves, with a server's address, once the process is at work or has ended. */
  readonly started: Promise<Address | undefined>;
  private readonly child: ChildProcess;
  private readonly exited: Promise<void>;
  private stopping = false;

  constructor(
    readonly name: string,
    assignment: Assignment,
    results: Results,
  ) {
    const child = fork(join(__dirname, 'peer.js'), [JSON.stringify(assignment)], { execArgv: ['--expose-gc'] });
    const find = (text: string): void => void results.findings.add(`${name}: ${text}`);
    const watchdog = setTimeout(() => {
      find(this.stopping ? 'it does not stop' : 'it hangs');
      void this.stop('SIGKILL');
    }, HANG_TIME);

    this.child = child;
    this.exited = new Promise((resolve) => {
      child.on('exit', (code, signal) => {
        clearTimeout(watchdog);
        if (!this.stopping || code) find(`it crashed with ${signal ?? `exit code ${code}`}`);
        resolve();
      });
    });
    this.started = new Promise((resolve) => {
      void this.exited.then(() => resolve(undefined));
      child.on('message', (report: Report) => {
        if (!this.stopping) watchdog.refresh();
        if (report.kind === 'started') resolve(report.address);
        else if (report.kind === 'finding') find(report.text);
        else {
          this.memory.push(report.memory);
          for (const [counted, count] of Object.entries(report.counts)) results.add(counted, count);
        }
      });
    });
  }

  stop(signal: 'SIGKILL' | 'SIGTERM'): Promise<void> {
    this.stopping = true;
    this.child.kill(signal);
    return this.exited;
  }
}
