import { headSize, MAX_OPEN_WEIGHT, weighHead } from '@sockety/protocol-spec';
import { Queue } from '../../support/queue.js';
import type { Dialect } from '../../values/index.js';
import type { PeerTerms } from '../peer-terms.js';
import { type Clock, NEVER } from '../ports.js';
import { ChannelSender, type SenderHost } from './channel-sender.js';
import { Channels } from './channels.js';
import type { Scales } from './line.js';
import type { OutboundMessage } from './outbound-message.js';
import type { Output } from './output.js';

/** The part of the byte budget that is left to what can be written whole. */
const RESERVED_BUDGET = 1024 * 1024;
/** Slices are gathered into writes of this size. */
const BATCH_BYTES = 256 * 1024;
/** A fast reader never blocks the socket, so after this many bytes the event loop gets a turn. */
const TURN_BYTES = 2 * 1024 * 1024;

export interface SchedulerOwner extends Scales {
  readonly output: Output;
  readonly peer: PeerTerms;
  readonly clock: Clock;
  byteBudget: number;
  onChannelsLost(): void;
}

/** Shares the connection among the messages that hold a channel: each in turn writes one slice. */
export class Scheduler implements SenderHost {
  /** By the number of their head. */
  readonly senders = new Map<number, ChannelSender>();
  readonly channels: Channels;
  readonly output: Output;
  readonly extended: boolean;
  /** When the peer last began to read a message. */
  readAt = -NEVER;
  private readonly round = new Queue<ChannelSender>();
  private readonly awaitingBudget = new Set<ChannelSender>();
  /** Responses held in memory, of which the peer has not been told that they hold anything up. */
  private readonly unannounced = new Set<ChannelSender>();
  private openWeight = 0;
  private turnStart = 0;

  constructor(private readonly owner: SchedulerOwner) {
    this.channels = new Channels(owner.peer.channels);
    this.output = owner.output;
    this.extended = owner.peer.extended;
  }

  get dialect(): Dialect {
    return this.owner.peer.dialect;
  }

  get spareBudget(): number {
    return this.owner.byteBudget - RESERVED_BUDGET;
  }

  get full(): boolean {
    return this.openWeight >= MAX_OPEN_WEIGHT;
  }

  /** Takes over a message whose head was just written on the next free channel. */
  add(message: OutboundMessage): void {
    const headWeight = weighHead(headSize(message), message.files.length);
    const sender = new ChannelSender(this, message, this.channels.take(), headWeight, this.owner.clock.now());
    message.carrier = sender;
    this.senders.set(message.number, sender);
    this.openWeight += headWeight;
    this.owner.weigh(message, 1);
    if (message.parent !== null && message.weight > 0 && this.owner.peer.takesMarks) this.unannounced.add(sender);
  }

  remove(sender: ChannelSender, reuseChannel: boolean): void {
    const { channels } = this;
    sender.message.carrier = null;
    this.senders.delete(sender.message.number);
    this.awaitingBudget.delete(sender);
    this.unannounced.delete(sender);
    this.openWeight -= sender.headWeight;
    this.owner.weigh(sender.message, -1);
    if (reuseChannel) channels.release(sender.channel);
    else channels.retire();
    if (channels.count > 0) this.output.schedule(false);
    else this.owner.onChannelsLost();
  }

  wake(sender: ChannelSender): void {
    if (sender.scheduled) return;
    sender.scheduled = true;
    this.round.push(sender);
    this.output.schedule(false);
  }

  spendBudget(bytes: number): void {
    this.owner.byteBudget -= bytes;
  }

  awaitBudget(sender: ChannelSender): void {
    this.awaitingBudget.add(sender);
  }

  onBudget(): void {
    if (this.spareBudget <= 0) return;
    for (const sender of this.awaitingBudget) sender.onBudget();
    this.awaitingBudget.clear();
  }

  onCredit(head: number, part: number, limit: number): void {
    const sender = this.senders.get(head);
    if (sender?.credited === false && sender.message.parent === null) this.readAt = this.owner.clock.now();
    sender?.onCredit(part, limit);
  }

  /** Tells the peer that its unread responses hold up others, since it may be waiting for those before it reads any. */
  announceBlocked(): void {
    for (const { message } of this.unannounced) this.output.control({ kind: 'blocked', head: message.number });
    this.unannounced.clear();
  }

  /** Writes slices until the socket is full or nothing can move. Returns true if it stopped only to yield. */
  pump(): boolean {
    const { output } = this;
    while (this.round.length > 0 && !output.blocked) {
      if (output.bytesSent - this.turnStart >= TURN_BYTES) {
        this.turnStart = output.bytesSent;
        return true;
      }
      const sender = this.round.shift() as ChannelSender;
      if (sender.message.carrier !== null && sender.step()) {
        this.round.push(sender);
        if (output.size >= BATCH_BYTES) output.flush();
      } else sender.scheduled = false;
    }
    return false;
  }
}
