import { misuse, type SocketyError } from '../errors.js';
import { save } from '../node/save.js';
import type { InPart } from '../session/in-part.js';
import { harmless } from '../support/deferred.js';
import type { Gate } from '../support/gate.js';
import { BatchReader } from './batch-reader.js';
import { PartReadable } from './part-readable.js';

export interface SaveOptions {
  /** Replace a file of the same name. Without it, the save fails with `FILE_EXISTS`. */
  readonly overwrite?: boolean;
}

/** A file as it arrives. Read it as a stream, or save it. */
export class IncomingFile extends PartReadable {
  /** A relative path that stays inside any folder it is joined to. */
  readonly name: string;
  readonly size: number;
  private readonly saves: Gate;

  /** @internal */
  constructor(part: InPart, name: string, saves: Gate) {
    super(part);
    this.name = name;
    this.size = part.size;
    this.saves = saves;
  }

  /** The bytes that have been read or saved so far. */
  get bytesRead(): number {
    return this.part.consumed;
  }

  /** Saves it inside `folder`, where it appears under its name only once it is whole. Resolves with its path. */
  saveTo(folder: string, options: SaveOptions = {}): Promise<string> {
    if (this.part.reader?.begun)
      return Promise.reject(misuse('This file is already being read, so it cannot be saved'));
    return harmless(this.save(new BatchReader(this.part), folder, options.overwrite === true));
  }

  private async save(reader: BatchReader, folder: string, overwrite: boolean): Promise<string> {
    try {
      return await this.saves.run(() => save(reader, folder, this.name, overwrite));
    } catch (error) {
      this.part.discard(error as SocketyError);
      throw error;
    }
  }
}
