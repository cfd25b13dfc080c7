import { type ChildProcess, fork } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Link, type Reply } from './link.js';
import type { WorkerApi } from './worker.js';

export type Worker = Link<WorkerApi>;

const STDERR = 2;
const groups = new Set<Workers>();

process.on('exit', () => {
  for (const group of groups) group.stop();
});

/** Worker processes and their temporary folder, which end together, at the latest with this process. */
export class Workers {
  readonly folder = mkdtempSync(join(tmpdir(), 'sockety-bench-'));
  private readonly children: { child: ChildProcess; exited: Promise<unknown> }[] = [];

  constructor(private readonly onFailure: (error: Error) => void) {
    groups.add(this);
  }

  spawn(role: string, nodeOptions: string[] = []): Worker {
    if (!groups.has(this)) throw new Error('The round is over');
    const child = fork(join(__dirname, 'worker.js'), {
      execArgv: [...process.execArgv, '--expose-gc', ...nodeOptions],
      // Whatever a library prints must stay out of the report.
      stdio: ['ignore', STDERR, STDERR, 'ipc'],
    });
    // A request that cannot be sent means that the worker is dead, which `exit` tells better.
    const worker: Worker = new Link(`${role} worker ${child.pid}`, (request) => child.send(request, () => {}));
    child.on('message', (reply) => worker.receive(reply as Reply));
    child.on('error', (error) => worker.fail(error.message));
    child.on('exit', (code, signal) => worker.fail(signal ? `killed by ${signal}` : `exited with code ${code}`));
    worker.failure.catch((error) => groups.has(this) && this.onFailure(error));
    this.children.push({ child, exited: new Promise((resolve) => child.on('close', resolve)) });
    return worker;
  }

  /** Kills the workers at once, and resolves when they are gone. */
  async stop(): Promise<void> {
    groups.delete(this);
    for (const { child } of this.children) child.kill('SIGKILL');
    rmSync(this.folder, { recursive: true, force: true });
    await Promise.all(this.children.map(({ exited }) => exited));
  }
}
