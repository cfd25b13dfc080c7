import type { Writable } from 'node:stream';
import { inspect } from 'node:util';
import { misuse, SocketyError } from '../errors.js';
import { extensionSize, MAX_EXTENSION_SIZE, MAX_METADATA_PAIRS, type Metadata, type Uuid } from '../protocol.js';
import type { Annotations, Departure } from '../session/departure.js';
import { PartWritable } from './part-writable.js';

export type StreamOf<HasStream extends boolean> = HasStream extends true ? Writable : null;

/** A message or response on its way out. */
export interface Sending<HasStream extends boolean = boolean> {
  readonly id: Uuid;
  /** Where to write the stream, if it has one. End it when you are done. */
  readonly stream: StreamOf<HasStream>;
  /** Resolves once head, payload and files are handed to the operating system. It does not wait for the stream. */
  sent(): Promise<void>;
}

export interface MetadataOptions {
  /** String pairs for the receiver, up to 256 of them and 64 KiB in all. Toward a base peer they make the message fail. */
  readonly metadata?: Metadata;
  /** Metadata that may be left out toward a base peer, such as a tracing context. */
  readonly hints?: Metadata;
}

/** @internal */
export class Sent<Sending extends Departure> {
  readonly stream: Writable | null;

  constructor(protected readonly departure: Sending) {
    this.stream = departure.hasStream ? new PartWritable(departure) : null;
  }

  get id(): Uuid {
    return this.departure.id;
  }

  sent(): Promise<void> {
    return this.departure.written.promise;
  }

  [inspect.custom](): object {
    return { id: this.id, hasStream: this.stream !== null };
  }
}

/** @internal */
export function annotationsOf({ metadata, hints }: MetadataOptions): Annotations | null {
  if (metadata === undefined && hints === undefined) return null;
  const all = { ...hints, ...metadata };
  const pairs = Object.entries(all);
  if (pairs.length === 0) return null;
  for (const [key, value] of pairs) {
    if (typeof value !== 'string')
      throw misuse(`Metadata values are strings, but ${JSON.stringify(key)} is ${typeof value}`);
  }
  if (pairs.length > MAX_METADATA_PAIRS || extensionSize({ kind: 'metadata', metadata: all }) > MAX_EXTENSION_SIZE) {
    throw new SocketyError('LIMIT_EXCEEDED', `Metadata may have ${MAX_METADATA_PAIRS} pairs and take 64 KiB`, {
      maybeHandled: false,
    });
  }
  return { all, required: Object.keys(metadata ?? {}).length > 0 };
}
