import cluster from 'node:cluster';
import { SocketyError } from '../index.js';
import { timerDelay } from '../support/timer.js';
import type { Report } from './worker.js';

/** @internal A worker, as the primary sees it. */
export class Child {
  readonly worker = cluster.fork();
  /** Resolves with how it ended. */
  readonly exited: Promise<SocketyError>;
  /** Resolves with null once its server is up, or with how it ended if that comes first. */
  readonly started: Promise<SocketyError | null>;
  private failure: string | null = null;
  private stopping = false;

  constructor(startTimeout: number) {
    const { worker } = this;
    this.exited = new Promise((resolve) => {
      const end = (how: string): void =>
        resolve(new SocketyError('UNAVAILABLE', `Worker ${worker.id} ${this.failure ?? how}`));
      // Unlike `exit`, `close` comes after its last message.
      worker.process.on('close', (code, signal) => end(signal ? `was ended by ${signal}` : `exited with code ${code}`));
      worker.on('error', (error) => worker.process.pid === undefined && end(`could not be spawned: ${error.message}`));
    });
    const reported = new Promise<null>((resolve) => {
      worker.on('message', (report: Report | null) => {
        if (report?.sockety === 'started') resolve(null);
        else if (report?.sockety === 'failed') this.failure = `could not start: ${report.reason}`;
      });
    });
    this.started = Promise.race([reported, this.exited]);
    this.killUnless(this.started, startTimeout, 'did not start within startTimeout');
  }

  /** Asks it to drain, and resolves once it has ended. */
  async stop(stopTimeout: number): Promise<void> {
    if (!this.stopping) {
      this.stopping = true;
      this.worker.process.kill('SIGTERM');
      this.killUnless(this.exited, stopTimeout, 'did not stop within stopTimeout');
    }
    await this.exited;
  }

  private killUnless(done: Promise<unknown>, timeout: number, failure: string): void {
    const kill = (): void => {
      this.failure ??= `${failure}, ${timeout} ms`;
      this.worker.process.kill('SIGKILL');
    };
    const timer = setTimeout(kill, timerDelay(timeout));
    void done.then(() => clearTimeout(timer));
  }
}
