import { stat } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { blobFile } from '../connection/blob-source.js';
import { fileBytes, OutgoingFile } from '../connection/outgoing-file.js';
import { streamedBody } from '../connection/readable-source.js';
import { describe, misuse, SocketyError } from '../errors.js';
import { brand } from '../support/brand.js';
import { ignore } from '../support/deferred.js';
import { DiskSource } from './disk-source.js';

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

  /** A file on disk. It is measured now and read each time it is sent. */
  static async fs(path: string | URL, name?: string): Promise<FileTransfer> {
    if (typeof path !== 'string' && path?.protocol !== 'file:')
      throw misuse('FileTransfer.fs() takes a path or a file: URL');
    const absolute = typeof path === 'string' ? resolve(path) : fileURLToPath(path);
    const sentAs = name ?? basename(absolute);
    const stats = await stat(absolute).catch((cause: unknown) => {
      throw new SocketyError('SOURCE_FAILED', `The file cannot be sent: ${describe(cause)}`, {
        cause,
        maybeHandled: false,
      });
    });
    if (!stats.isFile()) throw misuse(`${JSON.stringify(path)} is not a regular file`);
    const { size } = stats;
    return new FileTransfer(sentAs, size, () => new DiskSource(absolute, sentAs, size));
  }

  /** A Readable of exactly `size` bytes. It can be sent once. */
  static stream(readable: Readable, size: number, name: string): FileTransfer {
    if (typeof readable?.pipe !== 'function')
      throw misuse('FileTransfer.stream() takes a Readable, its size and a name');
    const body = streamedBody(readable, size, name);
    // An error before its turn is found when it is read.
    readable.on('error', ignore);
    return new FileTransfer(name, size, body, false);
  }
}

brand(FileTransfer, 'FileTransfer');
