import { Mark } from '@sockety/protocol-spec';
import { decodePayload } from '../connection/payload.js';
import type { SocketyError } from '../errors.js';
import { RECORD_WEIGHT } from '../session/load/memory.js';
import type { InboundMessage } from '../session/receive/inbound-message.js';
import { Queue } from '../support/queue.js';
import { msgpackCodec } from '../values/codec.js';
import { GAP_MARK } from './format.js';

/** Some events may not have arrived. */
export interface Gap {
  /**
   * `slow`: the subscriber, or its connection, fell too far behind. `disconnected`: a server was lost.
   * `joined`: a pool has begun, or begun again, to listen to a server that had published meanwhile.
   */
  readonly reason: 'slow' | 'disconnected' | 'joined';
  /** What the loop fails with if there is no `onGap`; undefined if it does not fail. */
  readonly error: SocketyError | undefined;
}

export type Entry = InboundMessage | Gap;

export const isGap = (entry: Entry): entry is Gap => 'reason' in entry;

export const isGapNotice = (event: InboundMessage): boolean =>
  event.head.payloadSize === GAP_MARK.length &&
  event.chunk?.[event.start] === GAP_MARK[0] &&
  !event.has(Mark.Shaped) &&
  GAP_MARK.equals(event.payload as Buffer);

export const decodeEvent = (event: InboundMessage): unknown => decodePayload(event, msgpackCodec, true);

const weigh = (entry: Entry): number => RECORD_WEIGHT + (isGap(entry) ? 0 : entry.head.payloadSize);

/** The events and gaps that a loop has yet to take, in order. Events wait as bytes, whose memory is known. */
export class EventQueue {
  private readonly entries = new Queue<Entry>();
  private weight = 0;

  constructor(readonly limit: number) {}

  /** One event always fits, however large. */
  get overfull(): boolean {
    return this.weight > this.limit && this.entries.length > 1;
  }

  peek(): Entry | undefined {
    return this.entries.peek();
  }

  push(entry: Entry): void {
    this.entries.push(entry);
    this.weight += weigh(entry);
  }

  shift(): Entry | undefined {
    const entry = this.entries.shift();
    if (entry !== undefined) this.weight -= weigh(entry);
    return entry;
  }

  clear(): void {
    this.entries.takeAll();
    this.weight = 0;
  }
}
