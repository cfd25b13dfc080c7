import { Part } from '@sockety/protocol-spec';
import type { InboundMessage } from '../session/receive/inbound-message.js';
import type { InboundPart } from '../session/receive/inbound-part.js';
import { brand } from '../support/brand.js';
import { PartReadable } from './part-readable.js';

/** A file as it arrives. It is a web stream. */
export class IncomingFile extends PartReadable {
  /** A relative path that stays inside any folder it is joined to. */
  readonly name: string;
  readonly size: number;
  /** @internal */
  private readonly part: InboundPart;

  /** @internal */
  constructor(part: InboundPart, name: string) {
    super(part);
    this.part = part;
    this.name = name;
    this.size = part.size;
  }

  /** The bytes that have been read so far. */
  get bytesRead(): number {
    return this.part.consumed;
  }

  /** Reads all of it into a Blob, which the browser may keep on disk. */
  async blob(): Promise<Blob> {
    try {
      return await new Response(this).blob();
    } catch (error) {
      // Chrome gives "Failed to fetch" for whatever ended the stream.
      throw this.part.error ?? error;
    }
  }
}

brand(IncomingFile, 'IncomingFile');

/** @internal A page saves nothing, so no save can fail unheard. */
export function incomingFiles(
  message: InboundMessage,
  _onSaveFailed: (error: unknown, isObserved: () => boolean) => void,
): IncomingFile[] {
  return message.head.files.map(({ name }, i) => new IncomingFile(message.part(Part.FirstFile + i), name));
}
