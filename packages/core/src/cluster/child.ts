import cluster from 'node:cluster';
import { SocketyError } from '../index.js';
import { timerDelay } from '../support/timer.js';
import { type Report, STOP } from './worker.js';

/** @internal A worker, as the primary sees it. */
export class Child {
  readonly worker = cluster.fork();
  /** Resolves with how it ended. */
  readonly exited: Promise<SocketyError>;
  /** Resolves with null once its server is up, or with how it ended if that comes first. */
  readonly started: Promise<SocketyError | null>;
  private failure: string | null = null;
  private up = false;
  /** Set once it has been asked to stop. */
  private stopTimer: NodeJS.Timeout | null = null;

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
        if (report?.sockety === 'started') {
          this.up = true;
          resolve(null);
        } else if (report?.sockety === 'draining') this.stopTimer?.refresh();
        else if (report?.sockety === 'failed') this.failure = `could not start: ${report.reason}`;
      });
    });
    this.started = Promise.race([reported, this.exited]);
    this.after(startTimeout, this.started, () => this.kill(`did not start within startTimeout, ${startTimeout} ms`));
  }

  /** Asks it to drain, and resolves once it has ended. */
  async stop(stopTimeout: number): Promise<void> {
    const { worker } = this;
    if (this.stopTimer === null) {
      // A message, since on Windows a signal would end it at once. One that is starting does not listen for it yet.
      if (this.up && worker.isConnected()) worker.send(STOP);
      else worker.process.kill('SIGTERM');
      this.stopTimer = this.after(stopTimeout, this.exited, () => {
        this.kill(`did not stop within stopTimeout, ${stopTimeout} ms`);
        console.error(`sockety: Worker ${worker.id} ${this.failure}`);
      });
    }
    await this.exited;
  }

  private after(timeout: number, unless: Promise<unknown>, act: () => void): NodeJS.Timeout {
    const timer = setTimeout(act, timerDelay(timeout));
    void unless.then(() => clearTimeout(timer));
    return timer;
  }

  private kill(failure: string): void {
    this.failure ??= failure;
    this.worker.process.kill('SIGKILL');
  }
}
