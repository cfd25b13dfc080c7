import { createHash } from 'node:crypto';
import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { DiskFile } from '../node/disk-file.js';
import { SMALL_FILE } from './protocol.js';
import { EntryFault } from './report.js';

const PIECE = 1024 * 1024;
/** A file is proved in at most this many blocks. */
const MAX_BLOCKS = 4096;

/** Follows no link, and does not wait for a pipe, should either have taken the file's place. */
export const READ_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

export const changed = (): EntryFault => new EntryFault('it changed while it was read');

/** The bytes of a file from `start` to `end`, in pieces of a fixed size. */
export async function* readPieces(
  path: string,
  start: number,
  end: number,
  signal: AbortSignal,
  pieceSize: number = PIECE,
): AsyncGenerator<Buffer> {
  const file = new DiskFile(() => open(path, READ_FLAGS));
  try {
    for (let position = start; position < end; position += pieceSize) {
      const size = Math.min(pieceSize, end - position);
      yield await file.step(position + size === end, async (handle) => {
        signal.throwIfAborted();
        const piece = Buffer.allocUnsafe(size);
        for (let filled = 0; filled < size; ) {
          const { bytesRead } = await handle.read(piece, filled, size - filled, position + filled);
          if (bytesRead === 0) throw changed();
          filled += bytesRead;
        }
        return piece;
      });
    }
  } finally {
    await file.close();
  }
}

export async function hashFile(path: string, size: number, signal: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  for await (const piece of readPieces(path, 0, size, signal)) hash.update(piece);
  return hash.digest('hex');
}

/** The unit in which a kept file is proved: a power of two. Hashes of shorter runs would give its bytes away. */
export function blockSizeFor(fileSize: number): number {
  let size = SMALL_FILE;
  while (size * MAX_BLOCKS < fileSize) size *= 2;
  return size;
}

/** The SHA-256 of each whole block in the first `length` bytes. */
export async function hashBlocks(
  path: string,
  length: number,
  blockSize: number,
  signal: AbortSignal,
): Promise<string[]> {
  const digests: string[] = [];
  let hash = createHash('sha256');
  let position = 0;
  for await (const piece of readPieces(path, 0, length - (length % blockSize), signal, Math.min(blockSize, PIECE))) {
    hash.update(piece);
    position += piece.length;
    if (position % blockSize !== 0) continue;
    digests.push(hash.digest('hex'));
    hash = createHash('sha256');
  }
  return digests;
}
