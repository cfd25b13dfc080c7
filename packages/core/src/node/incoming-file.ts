import { Part } from '@sockety/protocol-spec';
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
}

/** @internal Hears of a save that failed for a local cause, with a way to learn whether anyone has awaited it. */
export type OnSaveFailed = (error: unknown, isObserved: () => boolean) => void;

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
    checkOptionNames(options, ['overwrite'], 'saveTo');
    if (this.part.reader?.begun) throw misuse('This file is already being read, so it cannot be saved');
    const reader = new BatchReader(this.part);
    try {
      return await this.saving.gate.run(() => save(reader, folder, this.name, options.overwrite === true));
    } catch (error) {
      this.part.discard(error as SocketyError);
      throw error;
    }
  }
}

brand(IncomingFile, 'IncomingFile');

/** @internal */
export function incomingFiles(message: InboundMessage, onFailed: OnSaveFailed): IncomingFile[] {
  const gate = new Gate(message.reception.peer.extended ? PARALLEL_SAVES : Number.POSITIVE_INFINITY);
  const saving = { gate, onFailed };
  return message.head.files.map(({ name }, i) => new IncomingFile(message.part(Part.FirstFile + i), name, saving));
}
