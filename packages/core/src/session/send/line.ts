import { type Place, Queue } from '../../support/queue.js';
import { NEVER } from '../ports.js';
import type { Carrier, OutboundMessage } from './outbound-message.js';

/** Counts the memory of the messages that wait. */
export interface Scales {
  weigh(message: OutboundMessage, sign: 1 | -1): void;
}

class Waiting implements Carrier {
  readonly onChannel = false;
  readonly place: Place<OutboundMessage>;

  constructor(
    private readonly line: Line,
    message: OutboundMessage,
    private readonly since: number,
  ) {
    this.place = line.messages.push(message);
  }

  get stalledSince(): number {
    return Math.max(this.since, this.line.movedAt);
  }

  get obstacle(): string {
    return this.line.describe();
  }

  giveUp(): void {
    this.line.remove(this.place.item);
  }
}

/** Messages or responses that wait, in order, for the same thing. */
export class Line {
  readonly messages = new Queue<OutboundMessage>();
  /** When one last left it to be sent. */
  movedAt = -NEVER;

  constructor(
    private readonly scales: Scales,
    /** What they wait for. */
    readonly describe: () => string,
  ) {}

  add(message: OutboundMessage, now: number): void {
    message.carrier = new Waiting(this, message, now);
    this.scales.weigh(message, 1);
  }

  remove(message: OutboundMessage): void {
    this.messages.remove((message.carrier as Waiting).place);
    message.carrier = null;
    this.scales.weigh(message, -1);
  }
}
