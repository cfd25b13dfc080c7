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

/** An event or a gap, in a queue. */
export interface Entry {
  readonly item: InboundMessage | Gap;
  /** For an event that comes in pieces: whether it became whole. If not, its feed has said why. */
  readonly arrival: Promise<boolean> | null;
  /** The memory that it counts as; 0 once it has left the queue. */
  weight: number;
}

export const isGap = (item: Entry['item']): item is Gap => 'reason' in item;

export const isGapNotice = (event: InboundMessage): boolean =>
  event.head.payloadSize === GAP_MARK.length &&
  event.chunk?.[event.start] === GAP_MARK[0] &&
  !event.has(Mark.Shaped) &&
  GAP_MARK.equals(event.payload as Buffer);

export const decodeEvent = (event: InboundMessage): unknown => decodePayload(event, msgpackCodec, true);

/** The events and gaps that a loop has yet to take, in order. Events wait as bytes, whose memory is known. */
export class EventQueue {
  private readonly entries = new Queue<Entry>();
  private weight = 0;

  constructor(readonly limit: number) {}

  /** One event always fits, however large. */
  get overfull(): boolean {
    return this.weight > this.limit && this.entries.length > 1;
  }

  /** A payload that is still to come does not count yet: it is the network that is behind, not the loop. */
  push(item: Entry['item'], arrival: Entry['arrival']): Entry {
    const entry = { item, arrival, weight: RECORD_WEIGHT };
    this.entries.push(entry);
    this.weight += entry.weight;
    if (arrival === null) this.weighPayload(entry);
    return entry;
  }

  weighPayload(entry: Entry): void {
    if (entry.weight === 0 || isGap(entry.item)) return;
    entry.weight += entry.item.head.payloadSize;
    this.weight += entry.item.head.payloadSize;
  }

  shift(): Entry | undefined {
    const entry = this.entries.shift();
    if (entry === undefined) return undefined;
    this.weight -= entry.weight;
    entry.weight = 0;
    return entry;
  }

  clear(): void {
    while (this.entries.length > 0) this.shift();
  }
}
