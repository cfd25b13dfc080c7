import { stat } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { MAX_BODY_SIZE } from '@sockety/protocol-spec';
import { fileBytes, OutgoingFile } from '../connection/outgoing-file.js';
import { describe, misuse, SocketyError, show } from '../errors.js';
import { brand } from '../support/brand.js';
import { ignore } from '../support/deferred.js';
import { DiskSource } from './disk-source.js';
import { ReadableSource } from './readable-source.js';

/** A file to send. Given as a draft's `data`, its bytes are streamed as the payload. */
export class FileTransfer extends OutgoingFile {
  /** Bytes in memory. They are not copied, so leave them unchanged until they are sent. */
  static buffer(bytes: Uint8Array | string, name: string): FileTransfer {
    const body = fileBytes(bytes);
    return new FileTransfer(name, body.length, body);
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
    if (!Number.isInteger(size) || size < 0 || size > MAX_BODY_SIZE)
      throw misuse(`${show(size)} is not a size in bytes: write FileTransfer.stream(readable, size, name)`);
    // An error before its turn is found when it is read.
    readable.on('error', ignore);
    let unsent: Readable | null = readable;
    const open = (): ReadableSource => {
      const source = new ReadableSource(unsent, size, name);
      unsent = null;
      return source;
    };
    return new FileTransfer(name, size, open, false);
  }
}

brand(FileTransfer, 'FileTransfer');
