import { EventEmitter } from 'node:events';
import { resolve } from 'node:path';
import { misuse } from '../../errors.js';
import { type Connection, type Message, MessageHandler, msgpackCodec, SocketyError } from '../../index.js';
import { ignore } from '../../support/deferred.js';
import { checkOptions, type OptionKinds } from '../check-options.js';
import {
  Action,
  type Addressed,
  type Closing,
  type Offer,
  type Opening,
  PlainAction,
  type Position,
  type Put,
} from '../protocol.js';
import type { Failure } from '../report.js';
import { Delivery, type Store } from './delivery.js';
import type { IncomingTransfer } from './incoming-transfer.js';
import { PlainDelivery } from './plain-delivery.js';
import { asCount, checkClosing, checkListing, checkOpening, checkPosition, checkPut, demand } from './requests.js';
import { Roster } from './roster.js';
import { Sweep } from './sweep.js';

const HOUR = 3_600_000;
const DEFAULT_KEEP_PARTIALS_FOR = 7 * 24 * HOUR;
const SHORTEST_SWEEP_INTERVAL = 1000;

export interface FileReceiverOptions {
  /** Replace a file that differs. Without it, that file fails with `FILE_EXISTS`. */
  readonly overwrite?: boolean | undefined;
  /** Confirm nothing before it is on the disk itself. Without it, only a file that replaces another waits for that. */
  readonly sync?: boolean | undefined;
  /** Milliseconds after its last write at which the start of a file is cleared away. Seven days by default. */
  readonly keepPartialsFor?: number | undefined;
  /** Closes the receiver. */
  readonly signal?: AbortSignal | undefined;
}

const OPTIONS: OptionKinds<FileReceiverOptions> = {
  overwrite: 'flag',
  sync: 'flag',
  keepPartialsFor: 'time',
  signal: 'signal',
};

export interface FileReceiverEvents {
  /** A sender has begun. A dry run is not announced. */
  transfer: [transfer: IncomingTransfer];
}

/** Saves what `sendFiles` sends into one folder, and writes nothing outside it. */
export class FileReceiver extends EventEmitter<FileReceiverEvents> {
  /** Serves the actions under `files/`. Give it to a server, or mount it behind your guards. */
  readonly handler: MessageHandler;
  private readonly store: Store;
  private readonly roster = new Roster();
  private readonly sweeps: NodeJS.Timeout;
  private sweeping: Promise<void> = Promise.resolve();
  private readonly signal: AbortSignal | undefined;
  private readonly onAbort = (): void => void this.close();

  constructor(folder: string, options: FileReceiverOptions = {}) {
    super();
    if (typeof folder !== 'string' || folder === '') throw misuse('A FileReceiver needs the path of a folder');
    checkOptions(options, OPTIONS);
    const { overwrite = false, sync = false, keepPartialsFor = DEFAULT_KEEP_PARTIALS_FOR, signal } = options;
    this.store = { root: resolve(folder), overwrite, sync, keepPartialsFor };
    this.handler = this.route();
    this.sweep();
    const interval = Math.min(Math.max(keepPartialsFor, SHORTEST_SWEEP_INTERVAL), HOUR);
    this.sweeps = setInterval(() => this.sweep(), interval).unref();
    this.signal = signal;
    if (signal?.aborted) this.onAbort();
    else signal?.addEventListener('abort', this.onAbort);
  }

  /** Ends the transfers under way and takes no more. Resolves once nothing is being written. */
  async close(): Promise<void> {
    clearInterval(this.sweeps);
    this.signal?.removeEventListener('abort', this.onAbort);
    await Promise.all([this.roster.close(), this.sweeping]);
  }

  private sweep(): void {
    this.sweeping = this.sweeping.then(() => new Sweep(this.store.root, this.store.keepPartialsFor).run());
  }

  private route(): MessageHandler {
    return new MessageHandler()
      .rpc(Action.Open, (opening: Opening, { connection }) => this.open(opening, connection))
      .rpc(Action.Offer, (offer: Offer, { connection }) =>
        this.serve(offer, connection, checkListing, (delivery) => delivery.offer(offer)),
      )
      .rpc(Action.Put, (put: Put, { connection }) =>
        this.serve(put, connection, checkPut, (delivery) => delivery.put(put)),
      )
      .rpc(Action.Prove, (position: Position, { connection }) =>
        this.serve(position, connection, checkPosition, (delivery) => delivery.prove(position)),
      )
      .action(Action.Append, (message) => this.append(message))
      .rpc(Action.Close, (closing: Closing, { connection }) => this.end(closing, connection))
      .rpc(PlainAction.Begin, (total: { files?: number; bytes?: number } | undefined, { connection }) =>
        this.beginPlain(total?.files, total?.bytes, connection),
      )
      .action(PlainAction.Save, (message) => this.takePlain(message, 'file'))
      .action(PlainAction.Folders, (message) => this.takePlain(message, 'folder'))
      .rpc(
        PlainAction.End,
        async (_input, { connection }) => void (await this.roster.find(connection, connection).end(null)),
      );
  }

  private async open(opening: Opening, connection: Connection): Promise<void> {
    checkOpening(opening);
    const { transfer: id, retryFor, progress } = opening;
    const policy = { ...this.store, checksum: opening.checksum === true, dryRun: opening.dryRun === true };
    const { transfer, isNew } = this.roster.admit(id, connection, retryFor);
    const delivery = new Delivery(this.store, policy, transfer.tally);
    const opened = delivery.open(transfer.takeUp(connection, delivery)).then(() =>
      transfer.tally.restart({
        files: asCount(progress?.files),
        bytes: asCount(progress?.bytes),
        totalFiles: asCount(progress?.totalFiles),
        totalBytes: asCount(progress?.totalBytes),
      }),
    );
    opened.catch(ignore);
    if (isNew && !policy.dryRun) this.emit('transfer', transfer);
    await opened;
  }

  private async serve<Request extends Addressed, Result>(
    request: Request,
    connection: Connection,
    check: (request: Request) => void,
    work: (delivery: Delivery) => Promise<Result>,
  ): Promise<Result> {
    const transfer = this.roster.find(request?.transfer, connection);
    check(request);
    try {
      return await work(transfer.delivery as Delivery);
    } catch (error) {
      // If the transfer has ended meanwhile, this throws the reason.
      this.roster.find(request.transfer, connection);
      throw error;
    }
  }

  private async append(message: Message): Promise<void> {
    const position = await message.msgpack<Position>();
    const files = message.files();
    demand(files.length === 1, 'one file');
    const answer = await this.serve(position, message.connection, checkPosition, (delivery) =>
      delivery.append(position, files[0]),
    );
    message.respond({ data: msgpackCodec.encode(answer) });
  }

  private end(closing: Closing, connection: Connection): Promise<Failure[]> {
    const transfer = this.roster.find(closing?.transfer, connection);
    checkClosing(closing);
    return transfer.end(closing.fault === null ? null : new SocketyError('SOURCE_FAILED', closing.fault));
  }

  private beginPlain(files: unknown, bytes: unknown, connection: Connection): void {
    const { transfer, isNew } = this.roster.admit(connection, connection, 0);
    if (!isNew) return;
    transfer.takeUp(connection, new PlainDelivery(this.store, transfer.tally));
    transfer.tally.restart({ files: 0, bytes: 0, totalFiles: asCount(files), totalBytes: asCount(bytes) });
    this.emit('transfer', transfer);
  }

  private async takePlain(message: Message, kind: 'file' | 'folder'): Promise<void> {
    const { delivery } = this.roster.find(message.connection, message.connection);
    const receipt = await (delivery as PlainDelivery).take(message.files(), kind);
    message.respond({ data: msgpackCodec.encode(receipt) });
  }
}
