import { finished, type Readable, type Writable } from 'node:stream';
import { type Connection, Draft, SocketyError } from '../index.js';
import { ignore } from '../support/deferred.js';
import type { Link } from './link.js';
import { Pacer } from './pacer.js';
import { chunkField, lastPacketOf, type Packet, RESPONSE, type Transit } from './transit.js';

/** @internal What a stream needs of the transporter. */
export interface Carrier {
  /** Throws if the packet cannot be serialized, or is too large. */
  serialize(packet: Packet): Buffer;
  send(packet: Packet, serialized: Buffer): Promise<void>;
  linkTo(nodeID: string): Link | null;
}

/**
 * @internal One stream on its way out. Moleculer would serialize each chunk as a packet, and never slow its source.
 * Here bytes go bare, in a stream of ours that the first packet opens. Other chunks stay packets, under a `Pacer`.
 */
export class Outflow {
  readonly first: Packet;
  private bare: Writable | null = null;
  private readonly link: Link | null;
  private readonly pacer: Pacer | null;
  /** Settles once the first packet has left. */
  private opened: Promise<void> = Promise.resolve();
  /** That of the last chunk that was sent. */
  private seq = 0;
  private closed = false;

  constructor(
    private readonly transit: Transit,
    private readonly carrier: Carrier,
    first: Packet,
    private readonly source: Readable | undefined,
    private readonly onClose: () => void,
  ) {
    // Moleculer counts the chunks in the payload that it gave.
    this.first = { ...first, payload: { ...first.payload } };
    this.link = carrier.linkTo(first.target as string);
    this.pacer = this.link?.node?.paces ? new Pacer(this.link.connection, first) : null;
  }

  async begin(): Promise<void> {
    const { first, source } = this;
    // Moleculer misses a source that is destroyed with no error, or that fails before the first packet has left.
    if (source !== undefined) finished(source, { writable: false }, (error) => error && this.abort(explain(error)));
    try {
      this.opened = this.post(first);
      await this.opened;
    } catch (error) {
      // The caller of a request gets the rejection. That of a response waits for a packet.
      if (first.type === RESPONSE) this.refuse(error as Error);
      this.drop(error as Error);
      throw error;
    }
  }

  openBare(connection: Connection, data: Buffer): Promise<void> {
    const request = connection.send(Draft.for(this.first.type).data(data).stream()());
    this.bare = request.stream.once('error', (error) => this.giveUp(error));
    return request.sent();
  }

  async write(packet: Packet): Promise<void> {
    const { bare } = this;
    try {
      if (bare === null) return await this.writePacket(packet);
      await new Promise<void>((resolve) => {
        if (bare.write(packet.payload[chunkField(packet.type)], () => resolve())) resolve();
      });
    } catch (error) {
      this.abort(error as Error);
    }
  }

  /** `last` is Moleculer's own, for a source that has ended or failed. */
  async end(last: Packet): Promise<void> {
    this.close();
    this.bare?.end();
    await this.post(last);
  }

  /** Ends it with no word to the other node, which is gone or knows. */
  drop(error: Error): void {
    if (this.closed) return;
    this.close();
    this.bare?.destroy(error);
    if (this.first.type === RESPONSE) this.source?.on('error', ignore).destroy?.(error);
  }

  private async writePacket(packet: Packet): Promise<void> {
    const serialized = this.serialize(packet);
    this.seq = packet.payload.seq as number;
    await this.carrier.send(packet, serialized);
    if (this.closed || this.pacer === null || (await this.pacer.after(serialized.length))) return;
    this.giveUp(new SocketyError('DISCARDED', 'The reader of this stream gave up'));
  }

  /** It failed here, and the reader is told why. */
  private abort(error: Error): void {
    if (this.closed) return;
    // Ended rather than destroyed, so that the reader gets the error of the last packet, and not one of ours.
    this.bare?.end();
    this.bare = null;
    this.drop(error);
    this.postLast(error);
  }

  /** It failed at the reader. Even so, only a last packet makes the other node let go of it. */
  private giveUp(error: Error): void {
    if (this.closed) return;
    this.drop(error);
    this.postLast();
  }

  private postLast(error?: Error): void {
    // The other node forgets the streams of a link that has ended.
    if (this.link?.connection.state !== 'open') return;
    this.opened.then(() => this.post(lastPacketOf(this.transit, this.first, this.seq + 1, error))).catch(ignore);
  }

  /** With `seq: 0`, a last packet is a plain error response. */
  private refuse(error: Error): void {
    this.post(lastPacketOf(this.transit, this.first, 0, error)).catch(ignore);
  }

  private close(): void {
    this.closed = true;
    this.pacer?.stop();
    this.onClose();
  }

  private async post(packet: Packet): Promise<void> {
    await this.carrier.send(packet, this.serialize(packet));
  }

  /** A copy, since serializers with a schema, such as ProtoBuf, turn the payload's fields into text in place. */
  private serialize(packet: Packet): Buffer {
    return this.carrier.serialize({ ...packet, payload: { ...packet.payload } });
  }
}

function explain(error: NodeJS.ErrnoException): Error {
  if (error.code !== 'ERR_STREAM_PREMATURE_CLOSE') return error;
  return new SocketyError('CANCELLED', 'The source of the stream was destroyed before its end');
}
