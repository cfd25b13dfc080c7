import type { Writable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Connection, Draft } from '../index.js';
import { chunkField, type Packet, streamKey } from './transit.js';

/**
 * @internal The byte streams that this node is sending.
 * Moleculer would serialize each chunk as a packet, and never slow its source. Here the first packet opens a stream
 * of ours, which carries the bare bytes with backpressure. The last packet travels as any other does.
 */
export class OutgoingStreams {
  private readonly open = new Map<string, Writable>();
  /** Of a source that is destroyed without an error, the only sign is that Moleculer lets go of its first payload. */
  private readonly abandoned = new FinalizationRegistry<string>((key) => this.take(key)?.destroy());

  /** `data` is the packet, serialized. */
  begin(connection: Connection, first: Packet, data: Buffer): Promise<void> {
    const request = connection.send(Draft.for(first.type).data(data).stream()());
    this.open.set(streamKey(first), request.stream);
    this.abandoned.register(first.payload, streamKey(first), request.stream);
    return request.sent();
  }

  /** Null if the packet is of another kind of stream. Moleculer holds back the next chunk until this resolves. */
  write(packet: Packet): Promise<void> | null {
    const stream = this.open.get(streamKey(packet));
    if (stream === undefined) return null;
    // Moleculer cannot be told to stop, so the rest of a stream that its reader gave up is dropped.
    if (stream.destroyed) return nextTurn();
    return new Promise((resolve) => {
      if (stream.write(packet.payload[chunkField(packet.type)], () => resolve())) resolve();
    });
  }

  end(last: Packet): void {
    this.take(streamKey(last))?.end();
  }

  private take(key: string): Writable | undefined {
    const stream = this.open.get(key);
    this.open.delete(key);
    if (stream !== undefined) this.abandoned.unregister(stream);
    return stream;
  }
}
