import { unlink } from 'node:fs/promises';
import { dirname, sep } from 'node:path';
import {
  type Connection,
  FastReply,
  type IncomingFile,
  type Message,
  MessageHandler,
  msgpackCodec,
} from '../../index.js';
import { messageOf } from '../failure.js';
import { type Amount, Progress } from '../progress.js';
import { note, print } from '../terminal.js';
import { Action, addReceipts, checkReceipt, type Receipt } from './actions.js';

interface Destination {
  readonly folder: string;
  readonly overwrite: boolean;
}

/** The receiving end of one connection's transfer. */
export class Delivery {
  private readonly saved: Amount = { files: 0, bytes: 0 };
  private readonly arriving = new Set<IncomingFile>();
  private readonly saves = new Set<Promise<unknown>>();
  private receipt: Receipt = { failed: 0, cause: null };
  private progress: Progress | null = null;
  private ended = false;

  /** `onBegin` tells a sender from a client that only pings. */
  constructor(
    private readonly destination: Destination,
    private readonly onBegin: () => void,
  ) {}

  /** Serves the connection until it closes and no temporary file is left. Rejects if a transfer was not saved whole. */
  async serve(connection: Connection): Promise<void> {
    const handler = new MessageHandler()
      .rpc(Action.Begin, (total: Partial<Amount> | undefined) => this.begin(total))
      .use(() => (this.progress === null ? FastReply.NotImplemented : undefined))
      .action(Action.Save, (message) => this.take(message, (file) => this.saveFile(file)))
      .action(Action.Folders, (message) => this.take(message, (file) => this.makeFolder(file)))
      .rpc(Action.End, () => {
        this.ended = true;
      });
    connection.on('message', handler);
    const error = await new Promise<Error | undefined>((resolve) => connection.once('close', resolve));
    await Promise.allSettled(this.saves);
    if (this.progress === null) return;
    this.progress.stop();
    note(`Received ${this.progress.summarise(this.saved)}`);
    if (!this.ended) throw new Error(`The transfer was cut off${error ? `: ${error.message}` : ''}`);
    checkReceipt(this.receipt);
  }

  private begin(total: Partial<Amount> | undefined): void {
    if (this.progress !== null) return;
    const size = (value: unknown): number => (Number.isSafeInteger(value) ? Math.max(value as number, 0) : 0);
    this.progress = new Progress({ files: size(total?.files), bytes: size(total?.bytes) }, () => this.measure());
    this.onBegin();
  }

  private measure(): Amount {
    let { bytes } = this.saved;
    for (const file of this.arriving) bytes += file.bytesRead;
    return { files: this.saved.files, bytes };
  }

  /** One file that fails does not stop the others. */
  private async take(message: Message, save: (file: IncomingFile) => Promise<string>): Promise<void> {
    const saving = Promise.allSettled(message.files().map(save));
    this.saves.add(saving);
    const results = await saving;
    this.saves.delete(saving);
    const failures = results.filter((result) => result.status === 'rejected');
    const receipt = { failed: failures.length, cause: failures.length > 0 ? messageOf(failures[0].reason) : null };
    this.receipt = addReceipts(this.receipt, receipt);
    const paths = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
    // A failure of stdout stops the whole command, and is reported there.
    await print(paths).catch(() => {});
    message.respond({ data: msgpackCodec.encode(receipt) });
  }

  private async saveFile(file: IncomingFile): Promise<string> {
    const { folder, overwrite } = this.destination;
    this.arriving.add(file);
    const path = await file.saveTo(folder, { overwrite }).finally(() => this.arriving.delete(file));
    this.saved.files++;
    this.saved.bytes += file.size;
    return path;
  }

  /** Saving the placeholder makes the folder under the same checks as any file, and never replaces one. */
  private async makeFolder(placeholder: IncomingFile): Promise<string> {
    const path = await placeholder.saveTo(this.destination.folder);
    await unlink(path);
    return dirname(path) + sep;
  }
}
