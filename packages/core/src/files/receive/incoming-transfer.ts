import { EventEmitter } from 'node:events';
import { type Connection, SocketyError } from '../../index.js';
import { Deferred } from '../../support/deferred.js';
import { timerDelay } from '../../support/timer.js';
import {
  type EntryResult,
  type Failure,
  IncompleteTransferError,
  type Progress,
  type Report,
  Tally,
} from '../report.js';
import type { Delivery } from './delivery.js';
import type { PlainDelivery } from './plain-delivery.js';

export interface IncomingTransferEvents {
  /** The outcome of a file, folder or link is known. */
  entry: [result: EntryResult];
  progress: [progress: Progress];
}

/** What one call of `sendFiles` brings, over as many connections as it takes. */
export class IncomingTransfer extends EventEmitter<IncomingTransferEvents> {
  /** The latest connection that has carried it. */
  connection: Connection;
  /** @internal */
  readonly tally: Tally = new Tally({
    onEntry: (result) => this.guarded(() => this.emit('entry', result)),
    onProgress: (progress) => this.guarded(() => this.emit('progress', progress)),
  });
  /** @internal */
  delivery: Delivery | PlainDelivery | null = null;
  /** @internal Why this end gave it up, if it did. */
  cancelledBy: SocketyError | null = null;
  private readonly outcome = new Deferred<Report>();
  private ending: Promise<Failure[]> | null = null;
  private waiting: NodeJS.Timeout | undefined;

  /** @internal */
  constructor(connection: Connection) {
    super();
    this.connection = connection;
  }

  /** Settles once nothing more is written. It rejects unless all arrived, which need not be handled. */
  get finished(): Promise<Report> {
    return this.outcome.promise;
  }

  get progress(): Progress {
    return this.tally.progress;
  }

  /** What has arrived so far. */
  get report(): Report {
    return this.tally.report;
  }

  /** Ends it, and fails the sender with the code and the message of `reason`. What can be resumed is kept. */
  cancel(reason: SocketyError = new SocketyError('CANCELLED', 'The receiver cancelled the transfer')): void {
    if (this.ended) return;
    this.cancelledBy = reason;
    void this.end(reason);
  }

  /** @internal */
  get ended(): boolean {
    return this.ending !== null;
  }

  /** @internal Goes on with a new delivery. Returns the end of the one before. */
  takeUp(connection: Connection, delivery: Delivery | PlainDelivery): Promise<unknown> | undefined {
    clearTimeout(this.waiting);
    const previous = this.delivery?.close();
    this.connection = connection;
    this.delivery = delivery;
    return previous;
  }

  /** @internal Its connection is lost, and the sender has `patience` milliseconds to come back. */
  interrupt(error: Error | undefined, patience: number): void {
    if (this.ended) return;
    void this.delivery?.close();
    const message = `The transfer was cut off${error ? `: ${error.message}` : ''}`;
    const giveUp = (): void => void this.end(new SocketyError('CONNECTION_CLOSED', message, { cause: error }));
    this.waiting = setTimeout(giveUp, timerDelay(patience));
  }

  /** @internal `fault` is null if the sender knows of none. Gives the folders that could not be finished. */
  end(fault: SocketyError | null): Promise<Failure[]> {
    this.ending ??= this.finish(fault);
    return this.ending;
  }

  private async finish(fault: SocketyError | null): Promise<Failure[]> {
    clearTimeout(this.waiting);
    const unfinished = (await this.delivery?.close()) ?? [];
    for (const { name, code, message } of unfinished)
      this.tally.settle({ name, kind: 'folder', size: 0 }, { state: 'failed', code, message });
    const { report } = this;
    const isOfAFile = fault === null || fault.code === 'SOURCE_FAILED';
    const error = isOfAFile && report.failures.length > 0 ? new IncompleteTransferError(report) : fault;
    if (error === null) this.outcome.resolve(report);
    else this.outcome.reject(error);
    return unfinished;
  }

  /** A listener that throws stops the transfer, and is not taken for the fault of a file. */
  private guarded(emit: () => void): void {
    try {
      emit();
    } catch (cause) {
      this.cancel(new SocketyError('CANCELLED', 'A listener of the receiver threw', { cause }));
    }
  }
}
