import type { Uuid } from '@sockety/protocol-spec';
import type { SocketyError } from '../errors.js';
import { type ByteWriter, writerOf } from '../platform.js';
import type { Source } from '../session/send/content.js';
import type { OutboundMessage } from '../session/send/outbound-message.js';
import { INSPECT } from './emitter.js';
import { StreamWriter } from './stream-writer.js';

export type StreamOf<HasStream extends boolean> = HasStream extends true ? ByteWriter : null;

/** A message or response on its way out. */
export interface Sending<HasStream extends boolean = boolean> {
  readonly id: Uuid;
  /** Where to write the stream, if it has one. End it when you are done. */
  readonly stream: StreamOf<HasStream>;
  /** Resolves once head, payload and files are handed to the operating system. It does not wait for the stream. */
  sent(): Promise<void>;
}

interface Subject {
  readonly id: Uuid;
  readonly written: { readonly promise: Promise<void> };
  stream: Source | null;
  fail(error: SocketyError): void;
}

/** @internal */
export class Sent<Sending extends Subject> {
  readonly stream: ByteWriter | null = null;
  /** Whether the program has asked how the sending went. */
  observed = false;

  /** `needsWriter` is set if there is a stream, and the program is to write it. */
  constructor(
    protected readonly subject: Sending,
    needsWriter: boolean,
  ) {
    if (!needsWriter) return;
    const writer = new StreamWriter(subject);
    subject.stream = writer;
    this.stream = writerOf(writer);
  }

  get id(): Uuid {
    return this.subject.id;
  }

  sent(): Promise<void> {
    this.observed = true;
    return this.subject.written.promise;
  }

  [INSPECT](): object {
    return { id: this.id, hasStream: this.stream !== null };
  }
}

/** @internal */
export class SentResponse extends Sent<OutboundMessage> {
  constructor(response: OutboundMessage, source: Source | null) {
    super(response, response.hasStream && source === null);
    response.stream ??= source;
  }
}
