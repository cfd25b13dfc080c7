import type { FileEntry } from '@sockety/protocol-spec';
import type { SocketyError } from '../../errors.js';
import type { ItemForm, Packed } from '../../values/index.js';

/** The next bytes of a part. */
export interface Piece {
  readonly chunks: readonly Uint8Array[];
  readonly last: boolean;
}

/** Supplies the bytes of one part of one message. A sized source gives exactly its size or rejects. */
export interface Source {
  /** Whether a stream's writer has yet to end it. */
  readonly unfinished?: boolean;
  /** For a stream, before its first pull: the form in which the peer reads items. Returns true if they will be shaped. */
  takeForm?(form: ItemForm): boolean;
  /** One pull at a time, of about `wanted` bytes. It rejects with a SocketyError. */
  pull(wanted: number): Promise<Piece>;
  /** Called when a piece has left the process, if the source only lent its chunks. */
  onWritten?(): void;
  /** `error` is null if the whole part was taken. */
  close(error: SocketyError | null): void;
}

/** Bytes in memory, or a way to a new source of them. Opening does no I/O. */
export type Body = Uint8Array | (() => Source);

export interface FileContent extends FileEntry {
  readonly body: Body;
  readonly repeatable: boolean;
  /** Told how many of its bytes are encoded. It runs inside the session, so it must not call the program. */
  onSent?(bytes: number): void;
}

/** What a message or response carries. It may be sent many times. */
export interface Content {
  readonly action: string;
  readonly actionSize: number;
  readonly payload: Body;
  readonly payloadSize: number;
  /** In place of `payload`: a value, whose form depends on who reads it. */
  readonly value: Packed | null;
  readonly files: readonly FileContent[];
  readonly hasStream: boolean;
}

/** Gives up content that will not be sent. A body that can be sent again is none the worse. */
export function closeBodies({ payload, files }: Pick<Content, 'payload' | 'files'>, error: SocketyError): void {
  for (const body of [payload, ...files.map((file) => file.body)]) if (typeof body === 'function') body().close(error);
}
