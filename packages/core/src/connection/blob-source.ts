import { misuse, SocketyError } from '../errors.js';
import type { Body, Piece, Source } from '../session/send/content.js';
import { harmless } from '../support/deferred.js';

/** Each read is a trip to another thread or process, so it takes much at once. */
const PIECE_SIZE = 1024 * 1024;

/** Reads a Blob or a File, one piece ahead. */
class BlobSource implements Source {
  private position = 0;
  private ahead: Promise<Piece> | null = null;

  constructor(
    private readonly blob: Blob,
    private readonly name: string,
  ) {}

  async pull(): Promise<Piece> {
    const piece = await (this.ahead ?? this.read());
    this.ahead = piece.last ? null : harmless(this.read());
    return piece;
  }

  close(): void {
    this.ahead = null;
  }

  private async read(): Promise<Piece> {
    const slice = this.blob.slice(this.position, this.position + PIECE_SIZE);
    this.position += slice.size;
    const last = this.position === this.blob.size;
    try {
      return { chunks: [new Uint8Array(await slice.arrayBuffer())], last };
    } catch (cause) {
      const why = `The file ${JSON.stringify(this.name)} could not be read: it may have changed since it was chosen`;
      throw new SocketyError('SOURCE_FAILED', why, { cause });
    }
  }
}

/** @internal The name, size and body of a Blob or a File. */
export function blobFile(blob: Blob, given: string | undefined): [name: string, size: number, body: Body] {
  if (typeof blob?.arrayBuffer !== 'function' || typeof blob.slice !== 'function')
    throw misuse('FileTransfer.blob() takes a File, or a Blob and a name');
  const name = given ?? (blob as Blob & { name: string }).name;
  return [name, blob.size, () => new BlobSource(blob, name)];
}
