import { Part } from '@sockety/protocol-spec';
import type { Progress } from '../connection/outgoing-file.js';
import { misuse, type SocketyError } from '../errors.js';
import { checkOptionNames } from '../option-names.js';
import { BatchReader } from '../session/receive/batch-reader.js';
import type { InboundMessage } from '../session/receive/inbound-message.js';
import type { InboundPart } from '../session/receive/inbound-part.js';
import { brand } from '../support/brand.js';
import { Gate } from '../support/gate.js';
import { Watched } from '../support/watched.js';
import { PartReadable } from './part-readable.js';
import { save } from './save.js';

/** Files of one message that are saved at once. A base peer picks the order itself, so none of its files may wait. */
const PARALLEL_SAVES = 16;

export interface SaveOptions {
  /** Replace a file of the same name. Without it, the save fails with `FILE_EXISTS`. */
  readonly overwrite?: boolean | undefined;
  /** Told how many of the file's bytes have been received. If it throws, the save fails. */
  readonly onProgress?: ((progress: Progress) => unknown) | undefined;
}

/** Hears of a save that failed for a local cause, with a way to learn whether anyone has awaited it. */
export type OnSaveFailed = (error: unknown, isObserved: () => boolean) => void;

function metered(
  reader: BatchReader,
  total: number,
  report: (progress: Progress) => unknown,
): Pick<BatchReader, 'pull'> {
  let bytes = 0;
  return {
    async pull() {
      const batch = await reader.pull();
      for (const chunk of batch.chunks) bytes += chunk.length;
      await report({ bytes, total });
      return batch;
    },
  };
}

/** A file as it arrives. Read it as a stream, or save it. */
export class IncomingFile extends PartReadable {
  /** A relative path that stays inside any folder it is joined to. */
  readonly name: string;
  readonly size: number;
  /** @internal */
  declare protected readonly part: InboundPart;
  /** @internal */
  private readonly saving: { readonly gate: Gate; readonly onFailed: OnSaveFailed };

  /** @internal */
  constructor(part: InboundPart, name: string, saving: IncomingFile['saving']) {
    super(part);
    this.name = name;
    this.size = part.size;
    this.saving = saving;
  }

  /** The bytes that have been read or saved so far. */
  get bytesRead(): number {
    return this.part.consumed;
  }

  /** Saves it inside `folder`, where it appears under its name only once it is whole. Resolves with its path. */
  saveTo(folder: string, options: SaveOptions = {}): Promise<string> {
    const { part } = this;
    const saving = this.save(folder, options);
    const watched = Watched.of(saving);
    saving.catch((error: SocketyError) => {
      const isLocal = ['SAVE_FAILED', 'FILE_EXISTS', 'MISUSE'].includes(error.code) || part.error !== error;
      if (isLocal) this.saving.onFailed(error, () => watched.observed);
    });
    return watched;
  }

  private async save(folder: string, options: SaveOptions): Promise<string> {
    if (typeof folder !== 'string') throw misuse('saveTo() takes the path of a folder');
    checkOptionNames(options, ['overwrite', 'onProgress'], 'saveTo');
    const { overwrite, onProgress } = options;
    if (onProgress !== undefined && typeof onProgress !== 'function') throw misuse('onProgress is a function');
    if (this.part.reader?.begun) throw misuse('This file is already being read, so it cannot be saved');
    const reader = new BatchReader(this.part);
    const source = onProgress === undefined ? reader : metered(reader, this.size, onProgress);
    try {
      return await this.saving.gate.run(() => save(source, folder, this.name, overwrite === true));
    } catch (error) {
      this.part.discard(error as SocketyError);
      throw error;
    }
  }
}

brand(IncomingFile, 'IncomingFile');

export function incomingFiles(message: InboundMessage, onFailed: OnSaveFailed): IncomingFile[] {
  const gate = new Gate(message.reception.peer.extended ? PARALLEL_SAVES : Number.POSITIVE_INFINITY);
  const saving = { gate, onFailed };
  return message.head.files.map(({ name }, i) => new IncomingFile(message.part(Part.FirstFile + i), name, saving));
}
