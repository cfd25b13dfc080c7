import { misuse, unhandled } from '../errors.js';
import { fileNameFault } from '../session/receive/file-name.js';
import type { Body } from '../session/send/content.js';
import { brand } from '../support/brand.js';
import { isBytes } from '../values/codec.js';

/** How far a transfer has got, in bytes. */
export interface Progress {
  readonly bytes: number;
  readonly total: number;
}

/** A file to send, wherever its bytes come from. Each runtime's `FileTransfer` is one. */
export class OutgoingFile {
  /** @internal */
  readonly body: Body;

  protected constructor(
    readonly name: string,
    readonly size: number,
    body: unknown,
    /** Whether it can be sent more than once, as all but a stream can. */
    readonly repeatable: boolean = true,
  ) {
    if (typeof name !== 'string') throw misuse('A file needs a name, such as "report.pdf"');
    const fault = fileNameFault(name);
    if (fault !== null) throw unhandled(fault);
    this.body = body as Body;
  }
}

brand(OutgoingFile, 'OutgoingFile');

/** @internal */
export function fileBytes(bytes: Uint8Array | string): Uint8Array {
  const body = typeof bytes === 'string' ? Buffer.from(bytes) : bytes;
  if (isBytes(body)) return body;
  throw misuse('FileTransfer.buffer() takes a Buffer, a Uint8Array or a string');
}
