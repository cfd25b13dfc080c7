import { type Connection, Draft, FastReply, msgpackCodec, type Request } from '../index.js';
import type { Packet } from './transit.js';

/** @internal Asks whether a stream's reader has caught up. Accept comes once it has, and Reject if it has given up. */
export const PACE = 'moleculer/pace';

/** @internal */
export type StreamName = readonly [type: string, id: string];

const question = Draft.for(PACE).msgpack<StreamName>();

/** A batch ends at either. Two are under way at most. */
const BATCH_PACKETS = 256;
const BATCH_BYTES = 512 * 1024;

/** @internal */
export function readQuestion(data: Buffer): StreamName {
  return msgpackCodec.decode(data) as StreamName;
}

/** @internal Holds a stream that travels as packets to the pace of its reader, by a question after each batch. */
export class Pacer {
  private packets = 0;
  private bytes = 0;
  private asked: Request | null = null;

  constructor(
    private readonly connection: Connection,
    private readonly first: Packet,
  ) {}

  /** Resolves once the next packet may follow this one, with false if the reader has given up. */
  async after(size: number): Promise<boolean> {
    this.bytes += size;
    if (++this.packets < BATCH_PACKETS && this.bytes < BATCH_BYTES) return true;
    this.packets = this.bytes = 0;
    const previous = this.asked;
    if (previous !== null && (await previous.response()) !== FastReply.Accept) return false;
    // The pieces of a large chunk wait together, and only one of them asks again.
    if (this.asked === previous) {
      const { type, payload } = this.first;
      this.asked = this.connection.send(question({ data: [type, payload.id] }), { timeout: Number.POSITIVE_INFINITY });
    }
    return true;
  }

  stop(): void {
    this.asked?.cancel();
  }
}
