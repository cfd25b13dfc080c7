import { Readable } from 'node:stream';
import { type Connection, type Draft, FileTransfer, fastReplyError, type SocketyError } from '../../index.js';
import { causeOf, EntryFault, type Tally } from '../report.js';
import type { Source } from './source.js';

export type FilesDraft = Draft<{ files: readonly FileTransfer[] }>;

/** Sends messages that hold one file. */
export class Carrier {
  constructor(
    private readonly connection: Connection,
    private readonly tally: Tally,
    private readonly signal: AbortSignal,
  ) {}

  /** Gives the decoded reply. A disk may take any time, and a dead peer is found without a timeout. */
  async send<Reply>(draft: FilesDraft, file: FileTransfer): Promise<Reply> {
    const outgoing = draft({ files: [file] });
    const options = { signal: this.signal, timeout: Number.POSITIVE_INFINITY };
    const reply = await this.connection.send(outgoing, options).response();
    if (typeof reply === 'number') throw fastReplyError(reply, outgoing.action);
    return reply.msgpack<Reply>();
  }

  /** Sends a source from `offset` on, under `name`. Throws an `EntryFault` if it could not be read. */
  async stream<Reply>(draft: FilesDraft, name: string, source: Source, offset: number): Promise<Reply> {
    const bytes = Readable.from(this.count(source, offset), { highWaterMark: 1 });
    try {
      return await this.send<Reply>(draft, FileTransfer.stream(bytes, source.size - offset, name));
    } catch (error) {
      if ((error as SocketyError).code === 'SOURCE_FAILED') throw new EntryFault(causeOf(bytes.errored ?? error));
      throw error;
    } finally {
      bytes.destroy();
    }
  }

  private async *count(source: Source, offset: number): AsyncGenerator<Buffer> {
    let position = offset;
    for await (const piece of source.readFrom(offset, this.signal)) {
      position += piece.length;
      this.tally.advance(piece.length, { name: source.name, position });
      yield piece;
    }
  }
}
