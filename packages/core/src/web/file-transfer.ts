import { blobFile } from '../connection/blob-source.js';
import { fileBytes, OutgoingFile } from '../connection/outgoing-file.js';
import { streamedBody } from '../connection/readable-source.js';
import { misuse } from '../errors.js';
import { brand } from '../support/brand.js';
import { ignore } from '../support/deferred.js';

/** A file to send. Given as a draft's `data`, its bytes are streamed as the payload. */
export class FileTransfer extends OutgoingFile {
  /** Bytes in memory. They are not copied, so leave them unchanged until they are sent. */
  static buffer(bytes: Uint8Array | string, name: string): FileTransfer {
    const body = fileBytes(bytes);
    return new FileTransfer(name, body.length, body);
  }

  /** A File, or a Blob with a name. It is read piece by piece, each time it is sent. */
  static blob(blob: Blob, name?: string): FileTransfer {
    return new FileTransfer(...blobFile(blob, name));
  }

  /** A stream of exactly `size` bytes. It can be sent once. */
  static stream(readable: ReadableStream<Uint8Array>, size: number, name: string): FileTransfer {
    if (typeof readable?.getReader !== 'function' || readable.locked)
      throw misuse('FileTransfer.stream() takes a ReadableStream that nothing else reads, its size and a name');
    const reader = readable.getReader();
    const chunks = {
      // Safari's streams cannot be iterated.
      [Symbol.asyncIterator]: () => ({ next: () => reader.read() as Promise<IteratorResult<unknown>> }),
      destroy: () => reader.cancel().catch(ignore),
    };
    return new FileTransfer(name, size, streamedBody(chunks, size, name), false);
  }
}

brand(FileTransfer, 'FileTransfer');
