import type { Readable } from 'node:stream';
import { inspect } from 'node:util';
import { misuse, SocketyError } from '../errors.js';
import { type Metadata, Part, type Uuid } from '../protocol.js';
import type { Arrival } from '../session/arrival.js';
import { Collector } from '../session/collector.js';
import type { InPart } from '../session/in-part.js';
import { harmless, ignore } from '../support/deferred.js';
import { Gate } from '../support/gate.js';
import { type Codec, decodeWith, jsonCodec, msgpackCodec } from './codec.js';
import type { Connection } from './connection.js';
import { IncomingFile } from './incoming-file.js';
import { PartReadable } from './part-readable.js';

const NO_METADATA: Metadata = Object.freeze({});

/** Files of one message that are saved at once. A base peer picks the order itself, so none of its files may wait. */
const PARALLEL_SAVES = 16;

/** What has been made of the parts, on request. */
interface Views {
  data?: Readable;
  collected?: Promise<Buffer>;
  stream?: Readable;
  files?: IncomingFile[];
}

/** What a received message and a received response have in common. */
export abstract class Incoming {
  readonly connection: Connection;
  /** @internal */
  readonly arrival: Arrival;
  private lazyViews: Views | null = null;

  /** @internal */
  constructor(connection: Connection, arrival: Arrival) {
    this.connection = connection;
    this.arrival = arrival;
  }

  get id(): Uuid {
    return this.arrival.head.id;
  }

  /** The string pairs that were sent with it. */
  get metadata(): Metadata {
    return this.arrival.metadata ?? NO_METADATA;
  }

  /** The size of the payload in bytes. */
  get dataSize(): number {
    return this.arrival.head.payloadSize;
  }

  /** The payload as a stream, with no limit on its size. */
  get data(): Readable {
    const { views } = this;
    if (views.collected !== undefined && views.data === undefined && this.arrival.payload === null) {
      throw misuse('The payload is being collected, so it cannot also be streamed: use the result of dataBuffer()');
    }
    views.data ??= new PartReadable(this.arrival.payloadPart());
    return views.data;
  }

  /** The stream, or null if there is none. */
  get stream(): Readable | null {
    if (!this.arrival.head.hasStream) return null;
    this.views.stream ??= new PartReadable(this.part(Part.Stream));
    return this.views.stream;
  }

  /** The whole payload, of at most `maxPayloadSize` bytes. */
  dataBuffer(): Promise<Buffer> {
    const payload = this.wholePayload();
    if (payload !== null) return Promise.resolve(payload);
    this.views.collected ??= this.collect();
    return this.views.collected;
  }

  /** The payload, decoded from MessagePack. The type is your claim: nothing checks it. */
  msgpack<Value = unknown>(): Promise<Value> {
    return this.decode(msgpackCodec as Codec<Value>);
  }

  /** The payload, decoded from JSON. The type is your claim: nothing checks it. */
  json<Value = unknown>(): Promise<Value> {
    return this.decode(jsonCodec as Codec<Value>);
  }

  /** The payload, decoded by a codec of your own. */
  decode<Value>(codec: Pick<Codec<Value>, 'decode'>): Promise<Value> {
    const payload = this.wholePayload();
    if (payload === null) return this.decodeLater(codec);
    try {
      return Promise.resolve(this.decodeBytes(codec, payload));
    } catch (error) {
      return harmless(Promise.reject(error));
    }
  }

  /** The files, which can be read in any order. */
  files(): IncomingFile[] {
    const { head, session } = this.arrival;
    if (this.views.files === undefined) {
      const saves = new Gate(session.extended ? PARALLEL_SAVES : Number.POSITIVE_INFINITY);
      this.views.files = head.files.map(({ name }, i) => new IncomingFile(this.part(Part.FirstFile + i), name, saves));
    }
    return [...this.views.files];
  }

  /** Stops and drops the parts that have not been read. Reading one afterwards fails with `DISCARDED`. */
  discard(): void {
    this.arrival.discard(new SocketyError('DISCARDED', 'This part was dropped by discard()'));
  }

  /** @internal */
  [inspect.custom](): object {
    const { id, parent, action, payloadSize: dataSize, files, hasStream } = this.arrival.head;
    return { id, ...(parent === null && { action }), dataSize, files, hasStream };
  }

  /** @internal The payload, if it is all here and can be taken with no further step. */
  wholePayload(): Buffer | null {
    const { payload, session } = this.arrival;
    if (payload === null || payload.length > session.limits.maxPayloadSize) return null;
    this.arrival.releasePayload();
    return payload;
  }

  /** @internal */
  decodeBytes<Value>(codec: Pick<Codec<Value>, 'decode'>, payload: Buffer): Value {
    try {
      return decodeWith(codec, payload);
    } catch (error) {
      this.onFault(error);
      throw error;
    }
  }

  private decodeLater<Value>(codec: Pick<Codec<Value>, 'decode'>): Promise<Value> {
    return harmless(this.dataBuffer().then((bytes) => this.decodeBytes(codec, bytes)));
  }

  private get views(): Views {
    this.lazyViews ??= {};
    return this.lazyViews;
  }

  private part(index: number): InPart {
    return (this.arrival.parts as InPart[])[index];
  }

  private collect(): Promise<Buffer> {
    const { session } = this.arrival;
    const { maxPayloadSize } = session.limits;
    const part = this.arrival.payloadPart();
    if (part.reader?.begun)
      return Promise.reject(misuse('The payload is being streamed, so it cannot also be collected'));
    if (this.dataSize <= maxPayloadSize) {
      const collected = new Collector(part, session.collectors).start();
      // From then on it is as if it had come whole, so that nothing depends on where a read cut it.
      collected.then((bytes) => {
        this.arrival.payload = bytes;
      }, ignore);
      return collected;
    }
    const error = new SocketyError(
      'LIMIT_EXCEEDED',
      `A payload of ${this.dataSize} bytes exceeds maxPayloadSize, ${maxPayloadSize} bytes: raise it, or stream the payload`,
    );
    this.onFault(error);
    part.discard(error);
    return harmless(Promise.reject(error));
  }

  /** @internal Its payload turned out too large or malformed. */
  protected onFault(_error: unknown): void {}
}

/** A reply that has parts, as opposed to a fast reply. */
export class Response extends Incoming {}
