import { Mark, type Metadata, Part, type Uuid } from '@sockety/protocol-spec';
import { misuse, SocketyError } from '../errors.js';
import { type ByteReader, clock, type IncomingFile, incomingFiles, readerOf } from '../platform.js';
import type { InboundMessage } from '../session/receive/inbound-message.js';
import { InboundPart } from '../session/receive/inbound-part.js';
import { brand } from '../support/brand.js';
import { harmless } from '../support/deferred.js';
import { type Codec, checkCodec, type Decoder, jsonCodec, msgpackCodec } from '../values/codec.js';
import type { Connection } from './connection.js';
import { INSPECT, reportError } from './emitter.js';
import { decodePayload, isInHand, plainPayload } from './payload.js';
import { PlainItems } from './plain-items.js';

const NO_METADATA: Metadata = Object.freeze({});
/** A payload up to this size is copied for the program, which may keep it, so that it does not keep a whole read buffer. */
const MAX_COPIED = 512;

/** What has been made of the parts, on request. */
interface Views {
  data?: ByteReader;
  collected?: Promise<Buffer>;
  plain?: Buffer;
  stream?: ByteReader;
  files?: IncomingFile[];
}

/** What a received message and a received response have in common. */
export abstract class Incoming {
  readonly connection: Connection;
  /** @internal */
  readonly inbound: InboundMessage;
  private lazyViews: Views | null = null;

  /** @internal */
  constructor(connection: Connection, inbound: InboundMessage) {
    this.connection = connection;
    this.inbound = inbound;
  }

  get id(): Uuid {
    return this.inbound.head.id;
  }

  /** The string pairs that were sent with it. */
  get metadata(): Metadata {
    return this.inbound.metadata ?? NO_METADATA;
  }

  /** The size of the payload in bytes. */
  get dataSize(): number {
    const { inbound } = this;
    return inbound.has(Mark.Shaped) && inbound.chunk !== null ? this.bytes().length : inbound.head.payloadSize;
  }

  /** The payload as a stream, with no limit on its size. */
  get data(): ByteReader {
    const { views, inbound } = this;
    if (views.collected !== undefined && views.data === undefined && inbound.chunk === null) {
      throw misuse('The payload is being collected, so it cannot also be streamed: use the result of dataBuffer()');
    }
    views.data ??= readerOf(
      inbound.chunk === null ? inbound.part(Part.Payload) : InboundPart.of(inbound, this.bytes()),
    );
    return views.data;
  }

  /** The stream, or null if there is none. */
  get stream(): ByteReader | null {
    const { inbound } = this;
    if (!inbound.head.hasStream) return null;
    const part = inbound.part(Part.Stream);
    this.views.stream ??= readerOf(
      inbound.has(Mark.ShapedItems) ? new PlainItems(part, inbound.reception.limits.maxPayloadSize) : part,
    );
    return this.views.stream;
  }

  /** The whole payload, of at most `maxPayloadSize` bytes. */
  dataBuffer(): Promise<Buffer> {
    return isInHand(this.inbound) ? this.attempt(this.bytes, undefined) : this.collect();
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
    if (typeof codec?.decode !== 'function') checkCodec(codec, 'decode()', 'decode');
    if (isInHand(this.inbound)) return this.attempt(this.decodeNow<Value>, codec);
    return harmless(this.collect().then(() => this.decodeNow(codec)));
  }

  /** The files, which can be read in any order. */
  files(): IncomingFile[] {
    this.views.files ??= incomingFiles(this.inbound, (error, isObserved) => this.onUnawaited(error, isObserved));
    return [...this.views.files];
  }

  /** Stops and drops the parts that have not been read. Reading one afterwards fails with `DISCARDED`. */
  discard(): void {
    this.inbound.discard(new SocketyError('DISCARDED', 'This part was dropped by discard()'));
  }

  /** @internal */
  [INSPECT](): object {
    const { id, parent, action, payloadSize: dataSize, files, hasStream } = this.inbound.head;
    return { id, ...(parent === null && { action }), dataSize, files, hasStream };
  }

  /** @internal The input or output of a call: at once if the payload is here, and else in a promise. */
  value(codec: Decoder): unknown {
    return isInHand(this.inbound)
      ? this.decodeNow(codec, true)
      : this.collect().then(() => this.decodeNow(codec, true));
  }

  /** @internal Its payload turned out too large or malformed. */
  protected onFault(_error: unknown): void {}

  /** @internal Its payload has become objects, which take more memory than their bytes did. */
  protected onInflated(): void {}

  /** @internal Something failed for a local cause, and is reported unless the program has asked for its outcome. */
  protected onUnawaited(error: unknown, isObserved: () => boolean): void {
    clock.afterIo(() => isObserved() || reportError(this.connection, error), undefined);
  }

  private get views(): Views {
    this.lazyViews ??= {};
    return this.lazyViews;
  }

  private attempt<Result, Given = unknown>(work: (given: Given) => Result, given: Given): Promise<Result> {
    try {
      return Promise.resolve(work.call(this, given));
    } catch (error) {
      return harmless(Promise.reject(error));
    }
  }

  private bytes(): Buffer {
    const { inbound } = this;
    if (!inbound.has(Mark.Shaped)) {
      if (inbound.head.payloadSize <= MAX_COPIED) inbound.compact();
      return inbound.payload as Buffer;
    }
    try {
      this.views.plain ??= plainPayload(inbound);
      return this.views.plain;
    } catch (error) {
      this.onFault(error);
      throw error;
    }
  }

  private decodeNow<Value>(codec: Decoder<Value>, mayBeAbsent = false): Value {
    try {
      const value = decodePayload(this.inbound, codec, mayBeAbsent);
      if (typeof value === 'object' && !ArrayBuffer.isView(value)) this.onInflated();
      return value;
    } catch (error) {
      this.onFault(error);
      throw error;
    }
  }

  private collect(): Promise<Buffer> {
    this.views.collected ??= this.startCollecting();
    return this.views.collected;
  }

  private startCollecting(): Promise<Buffer> {
    const { inbound } = this;
    const { maxPayloadSize } = inbound.reception.limits;
    const { payloadSize } = inbound.head;
    const part = inbound.chunk === null ? inbound.part(Part.Payload) : null;
    if (part?.reader?.begun)
      return Promise.reject(misuse('The payload is being streamed, so it cannot also be collected'));
    if (part !== null && payloadSize <= maxPayloadSize) return inbound.collect(part);
    const error = new SocketyError(
      'LIMIT_EXCEEDED',
      `A payload of ${payloadSize} bytes exceeds maxPayloadSize, ${maxPayloadSize} bytes: raise it, or stream the payload`,
    );
    this.onFault(error);
    part?.discard(error);
    return harmless(Promise.reject(error));
  }
}

/** A reply that has parts, as opposed to a fast reply. */
export class Response extends Incoming {}

brand(Response, 'Response');
