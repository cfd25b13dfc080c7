import type { Readable, Writable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Connection, Draft } from '../index.js';
import { ignore } from '../support/deferred.js';
import { chunkField, type Packet, RESPONSE, streamKey } from './transit.js';

/** What it takes to end a stream in Moleculer's place. */
interface Ending {
  readonly connection: Connection;
  readonly last: Packet;
}

function lastPacketOf({ type, target, payload }: Packet): Packet {
  return { type, target, payload: { ...payload, meta: {}, seq: 1, stream: false, [chunkField(type)]: null } };
}

/**
 * @internal The byte streams that this node is sending.
 * Moleculer would serialize each chunk as a packet, and never slow its source. Here the first packet opens a stream
 * of ours, which carries the bare bytes with backpressure. The last packet travels as any other does.
 */
export class OutgoingStreams {
  /** By id: what actions have returned, and is about to begin. Held weakly, or it could never be found abandoned. */
  readonly sources = new Map<string, WeakRef<Readable>>();
  private readonly open = new Map<string, Writable>();
  /** Of a source that is destroyed without an error, the only sign is that Moleculer lets go of its first payload. */
  private readonly abandoned = new FinalizationRegistry<Ending>((ending) => this.abandon(ending));

  constructor(private readonly post: (packet: Packet) => Promise<void>) {}

  /** `data` is the packet, serialized. */
  begin(connection: Connection, first: Packet, data: Buffer): Promise<void> {
    const request = connection.send(Draft.for(first.type).data(data).stream()());
    this.open.set(streamKey(first), request.stream);
    this.abandoned.register(first.payload, { connection, last: lastPacketOf(first) }, request.stream);
    const source = first.type === RESPONSE ? this.sources.get(first.payload.id) : undefined;
    if (source !== undefined) request.stream.once('error', (error) => source.deref()?.destroy(error));
    return request.sent();
  }

  /** Null if the packet is of another kind of stream. Moleculer holds back the next chunk until this resolves. */
  write(packet: Packet): Promise<void> | null {
    const stream = this.open.get(streamKey(packet));
    if (stream === undefined) return null;
    // A request's source stays its caller's, so what its reader gave up is dropped, and it runs to its end.
    if (stream.destroyed) return nextTurn();
    return new Promise((resolve) => {
      if (stream.write(packet.payload[chunkField(packet.type)], () => resolve())) resolve();
    });
  }

  end(last: Packet): void {
    this.take(streamKey(last))?.end();
  }

  /** Only a last packet makes the other node let go of a stream, even of one that has failed. */
  private abandon({ connection, last }: Ending): void {
    this.take(streamKey(last))?.destroy();
    if (connection.state === 'open') this.post(last).catch(ignore);
  }

  private take(key: string): Writable | undefined {
    const stream = this.open.get(key);
    this.open.delete(key);
    if (stream !== undefined) this.abandoned.unregister(stream);
    return stream;
  }
}
