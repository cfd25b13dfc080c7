import { setTimeout } from 'node:timers/promises';
import { describe } from '../../errors.js';
import { type Connection, RemoteError, SocketyError } from '../../index.js';
import { ignore } from '../../support/deferred.js';
import { Pace } from '../pace.js';
import { Action, type Closing, type Opening } from '../protocol.js';
import { type Failure, type Report, Tally } from '../report.js';
import { Attempt } from './attempt.js';
import type { SendFilesOptions } from './options.js';
import { Outbox } from './outbox.js';
import { Patience } from './patience.js';
import { sendPlainly } from './plain.js';
import { Scan } from './scan.js';

const DEFAULT_RETRY_FOR = 10_000;
/** How long a sender that gives up waits for the receiver to hear of it. */
const FAREWELL_TIMEOUT = 500;

const LOSSES: readonly string[] = ['CONNECTION_CLOSED', 'CONNECTION_FAILED', 'TIMEOUT'];

/** Whether trying again may help. Of the receiver's own refusals, only the one that it gives as it closes is such. */
const isLoss = (error: unknown): error is SocketyError =>
  error instanceof RemoteError
    ? error.code === 'UNAVAILABLE'
    : error instanceof SocketyError && LOSSES.includes(error.code);
const isUnknownAction = (error: unknown): boolean => (error as SocketyError | null)?.code === 'NOT_IMPLEMENTED';

/** The sending end of one transfer, over as many connections as it takes. */
export class OutgoingTransfer {
  private readonly retryFor: number;
  /** What is known of the peer. Until it has been reached, a failure is most likely a wrong address. */
  private peer: 'unreached' | 'reached' | 'resumes' | 'plain' = 'unreached';

  constructor(
    private readonly to: Connection | (() => Connection | PromiseLike<Connection>),
    private readonly options: SendFilesOptions,
    private readonly signal: AbortSignal,
  ) {
    this.retryFor = typeof to === 'function' ? (options.retryFor ?? DEFAULT_RETRY_FOR) : 0;
  }

  async run(paths: readonly string[]): Promise<Report> {
    this.signal.throwIfAborted();
    const tally = new Tally(this.options);
    const sources = await new Scan(this.options, tally, new Pace(this.signal)).run(paths);
    const outbox = new Outbox(sources, this.options.dryRun === true, tally);
    const patience = new Patience(this.retryFor);
    for (;;) {
      const began = performance.now();
      try {
        await this.connectAndSend(outbox);
        this.signal.throwIfAborted();
        return tally.report;
      } catch (error) {
        if (!isLoss(error) || this.signal.aborted) throw error;
        const wasConnected = error.code === 'CONNECTION_CLOSED';
        if (wasConnected && this.peer === 'unreached') this.peer = 'reached';
        if (!wasConnected) patience.spend(performance.now() - began);
        const isNews = patience.renew(outbox.gains);
        const pause = patience.nextPause();
        if (pause === null || this.peer === 'unreached' || this.peer === 'plain') throw error;
        if (isNews) this.options.onRetry?.(error);
        await setTimeout(pause, undefined, { signal: this.signal });
      }
    }
  }

  private async connectAndSend(outbox: Outbox): Promise<void> {
    this.signal.throwIfAborted();
    if (typeof this.to !== 'function') return this.sendOver(this.to, outbox);
    const connection = await this.dial(this.to);
    try {
      await this.sendOver(connection, outbox);
    } finally {
      connection.destroy();
    }
  }

  /** The user's function may be slow, and a cancelled transfer does not wait for it. */
  private dial(connect: () => Connection | PromiseLike<Connection>): Promise<Connection> {
    const { signal } = this;
    return new Promise((resolve, reject) => {
      const made = Promise.resolve(connect());
      const abandon = (): void => {
        made.then((connection) => connection.destroy()).catch(ignore);
        reject(signal.reason);
      };
      if (signal.aborted) abandon();
      signal.addEventListener('abort', abandon);
      void made.then(resolve, reject).finally(() => signal.removeEventListener('abort', abandon));
    });
  }

  private async sendOver(connection: Connection, outbox: Outbox): Promise<void> {
    const { signal, retryFor } = this;
    const { id: transfer, tally, dryRun } = outbox;
    tally.restart();
    const checksum = this.options.checksum === true;
    const opening: Opening = { transfer, checksum, dryRun, retryFor, progress: tally.progress };
    try {
      await connection.call(Action.Open, opening, { signal });
      this.peer = 'resumes';
      await new Attempt(outbox, connection, signal).run();
    } catch (error) {
      if (this.peer !== 'resumes' && isUnknownAction(error)) {
        this.peer = 'plain';
        return sendPlainly(outbox, connection, signal);
      }
      if (!isLoss(error) && connection.state === 'open') await this.sayFarewell(connection, transfer, error);
      throw error;
    }
    const unsent = tally.report.failures.find(({ code }) => code !== 'UNSUPPORTED');
    const closing: Closing = { transfer, fault: unsent?.message ?? null };
    const options = { signal, timeout: Number.POSITIVE_INFINITY };
    for (const { name, code, message } of await connection.call<Failure[]>(Action.Close, closing, options))
      tally.settle({ name, kind: 'folder', size: 0 }, { state: 'failed', code, message });
  }

  /** Or the receiver would wait for this sender to come back. */
  private async sayFarewell(connection: Connection, transfer: string, error: unknown): Promise<void> {
    const why = this.signal.aborted ? 'The sender was stopped' : describe(error);
    const closing: Closing = { transfer, fault: `The transfer was cut off: ${why}` };
    await connection.call(Action.Close, closing, { timeout: FAREWELL_TIMEOUT }).catch(ignore);
  }
}
