import {
  EARLY_BYTES,
  EMPTY,
  headSize,
  Mark,
  MESSAGE_BUDGET,
  NO_DEADLINE,
  Part,
  SMALL_PAYLOAD,
  SMALL_RESERVE,
} from '@sockety/protocol-spec';
import { SocketyError } from '../../errors.js';
import type { Shapes } from '../../values/index.js';
import { HEALTH_ACTION } from '../health.js';
import { RECORD_WEIGHT } from '../load/memory.js';
import type { Share } from '../load/quota.js';
import type { PeerTerms } from '../peer-terms.js';
import { type Clock, NEVER } from '../ports.js';
import { Use } from './channels.js';
import type { Source } from './content.js';
import { Line } from './line.js';
import type { OutboundMessage } from './outbound-message.js';
import type { Output } from './output.js';
import { Scheduler, type SchedulerOwner } from './scheduler.js';

/** With this much waiting for the socket, a middling payload takes turns instead of going ahead of later calls. */
const MAX_BACKLOG = 1024 * 1024;
/** With this much, messages are held, so that requests alone never make the inbox wait for the socket. */
const MAX_MESSAGE_BACKLOG = 4 * MAX_BACKLOG;
/** The part of the message budget that only health checks may use. */
const HEALTH_RESERVE = 16;

// There is a line for each use of a channel, and these two. Each is served in order, and none holds up another.
/** Messages that the peer cannot take yet: the session is not open, its socket is full, or a budget is spent. */
const HELD = Use.MessageWithStream + 1;
/** Those whose payload is declared empty, until its source has proved so. They leave in any order. */
const UNCHECKED = HELD + 1;

function useOf({ parent, hasStream }: OutboundMessage): Use {
  if (parent === null) return hasStream ? Use.MessageWithStream : Use.Message;
  return hasStream ? Use.ResponseWithStream : Use.Response;
}

const isPlain = ({ payload, hasStream, files }: OutboundMessage): boolean =>
  !hasStream && files.length === 0 && typeof payload !== 'function';

export interface SendQueueOwner {
  /** The calls whose reply someone waits for. */
  readonly awaitedCalls: number;
  fail(error: SocketyError): void;
  onWorkDone(): void;
}

/** Starts messages and responses as soon as the peer's budgets and channels allow. */
export class SendQueue implements SchedulerOwner {
  /** Made by the first message that takes more than one step. */
  scheduler: Scheduler | null = null;
  /** While true, messages are held. Responses still leave. */
  suspended = true;
  byteBudget = 0;
  messageBudget = 0;
  /** Heads written so far. */
  heads = 0;
  messagesSent = 0;
  /** The weight of all that waits or is under way. */
  unsentBytes = 0;
  /** The responses among those that keep bytes in memory. */
  heldReplies = 0;
  private shapesAnnounced = 0;
  private lines: Line[] | null = null;

  constructor(
    readonly output: Output,
    readonly peer: PeerTerms,
    readonly clock: Clock,
    private readonly replies: Share,
    private readonly owner: SendQueueOwner,
  ) {}

  get idle(): boolean {
    return this.unsentBytes === 0;
  }

  /** The line of the messages that the peer cannot take yet, if there are any. */
  get held(): Line | null {
    return this.isOccupied(HELD) ? this.line(HELD) : null;
  }

  /** Whether a response has to wait for a channel. */
  get repliesWait(): boolean {
    return this.isOccupied(Use.Response);
  }

  open(): void {
    const { extended, byteBudget } = this.peer;
    this.messageBudget = extended ? MESSAGE_BUDGET : Number.POSITIVE_INFINITY;
    this.byteBudget = extended ? byteBudget : Number.POSITIVE_INFINITY;
    this.suspended = false;
    this.resume();
  }

  send(message: OutboundMessage): void {
    if (message.payloadSize === 0 && typeof message.payload === 'function')
      void this.checkEmpty(message, message.payload());
    else if (message.parent !== null || (this.takes(message) && !this.isOccupied(HELD))) this.startOrWait(message);
    else if (message.action === HEALTH_ACTION && this.messageBudget > 0 && !this.suspended) this.startOrWait(message);
    else this.line(HELD).add(message, this.clock.now());
  }

  weigh(message: OutboundMessage, sign: 1 | -1): void {
    const { weight } = message;
    this.unsentBytes += sign * (weight + RECORD_WEIGHT);
    if (message.parent === null || weight === 0) return;
    this.heldReplies += sign;
    this.replies.add(sign * (weight + RECORD_WEIGHT));
  }

  onBudget(bytes: number, messages: number): void {
    this.byteBudget += bytes;
    this.messageBudget += messages;
    this.resume();
    this.scheduler?.onBudget();
  }

  onChannelsLost(): void {
    this.owner.fail(new SocketyError('CONNECTION_CLOSED', "Aborted messages have used up the base peer's channels"));
  }

  /** Writes all that can go now. Returns true if it stopped only to give the event loop a turn. */
  pump(): boolean {
    for (;;) {
      this.resume();
      const senders = this.scheduler?.senders.size;
      if (this.scheduler?.pump()) return true;
      // A message that finished has freed a channel.
      if (this.scheduler?.senders.size === senders) return false;
    }
  }

  /** All that waits or is under way. */
  unfinished(): OutboundMessage[] {
    const waiting = (this.lines ?? []).flatMap((line) => [...line.messages]);
    return [...waiting, ...Array.from(this.scheduler?.senders.values() ?? [], (sender) => sender.message)];
  }

  /** Starts those that wait and now can go. */
  private resume(): void {
    if (this.idle) this.lines = null;
    for (let kind = 0; kind <= HELD && this.lines !== null; kind++) {
      const line = this.lines[kind];
      const { length } = line.messages;
      for (let next = line.messages.peek(); next !== undefined; next = line.messages.peek()) {
        if (next.parent === null && !this.takes(next)) break;
        if (kind !== HELD && !this.hasChannel(next, this.fitsAtOnce(next))) break;
        line.remove(next);
        if (kind === HELD) this.startOrWait(next);
        else this.start(next, this.fitsAtOnce(next));
      }
      if (line.messages.length < length) line.movedAt = this.clock.now();
    }
  }

  /** An empty payload ends with its head, after which it would be too late to say that its source had bytes. */
  private async checkEmpty(message: OutboundMessage, source: Source): Promise<void> {
    const line = this.line(UNCHECKED);
    message.payload = () => source;
    line.add(message, this.clock.now());
    await source.pull(0).catch((error: SocketyError) => message.fail(error));
    this.owner.onWorkDone();
    if (message.error !== null) return;
    source.close(null);
    line.remove(message);
    message.payload = EMPTY;
    this.send(message);
  }

  /** Whether the peer can take this message now. A small one waits for the budget, and so keeps its place. */
  private takes(message: OutboundMessage): boolean {
    if (
      this.suspended ||
      this.messageBudget <= (this.peer.takesMarks ? HEALTH_RESERVE : 0) ||
      this.output.size >= MAX_MESSAGE_BACKLOG
    )
      return false;
    const size = message.payloadSize;
    return size <= this.byteBudget || size === 0 || size > SMALL_PAYLOAD || !this.peer.takesMarks || !isPlain(message);
  }

  private isOccupied(kind: number): boolean {
    return this.lines !== null && this.lines[kind].messages.length > 0;
  }

  private line(kind: number): Line {
    this.lines ??= Array.from({ length: UNCHECKED + 1 }, (_, each) => new Line(this, () => this.describe(each)));
    return this.lines[kind];
  }

  private describe(kind: number): string {
    if (kind === UNCHECKED) return 'its empty source to end';
    if (kind === HELD) return 'the peer to take more: it does not read, or is at maxRunningHandlers or maxMemory';
    return `a channel: the limit is ${this.scheduler?.channels.limitFor(kind)} streams and transfers at once`;
  }

  private startOrWait(message: OutboundMessage): void {
    const { peer } = this;
    if (message.value !== null && !message.formFor(message.payloadSize <= EARLY_BYTES ? peer.reader : peer.dialect))
      return;
    const atOnce = this.fitsAtOnce(message);
    const starts = this.hasChannel(message, atOnce) && (atOnce || !this.isOccupied(useOf(message)));
    // A shaped payload has to follow its head in one packet.
    if (!(starts && atOnce) && message.value?.shapes && !message.formFor(peer.dialect)) return;
    if (starts) this.start(message, atOnce);
    else this.line(useOf(message)).add(message, this.clock.now());
  }

  private fitsAtOnce(message: OutboundMessage): boolean {
    const size = message.payloadSize;
    if (!isPlain(message)) return false;
    if (size === 0) return true;
    const small = size <= SMALL_PAYLOAD;
    if (size + (small && message.parent === null ? 0 : SMALL_RESERVE) > this.byteBudget) return false;
    return small || (size <= EARLY_BYTES && this.output.backlog < MAX_BACKLOG);
  }

  private hasChannel(message: OutboundMessage, atOnce: boolean): boolean {
    const { scheduler } = this;
    if (scheduler === null) return true;
    return atOnce ? scheduler.channels.anyFree : scheduler.channels.canTake(useOf(message)) && !scheduler.full;
  }

  private start(message: OutboundMessage, atOnce: boolean): void {
    const { output } = this;
    const bare = atOnce && message.annotations === null;
    if (!bare && this.refuse(message)) return;
    if (this.scheduler !== null) output.switchTo(this.scheduler.channels.next);
    if (message.value?.shapes) this.announceShapes(message, message.value.shapes);
    // So that no read can cut it from its payload, and let the handler of the next message start first.
    else if (atOnce && message.payloadSize > 0 && message.parent === null) message.addMark(Mark.Whole);
    if (message.stream?.takeForm?.(this.peer.takesShapes ? 'shaped' : this.peer.dialect))
      message.addMark(Mark.ShapedItems);
    if (!bare || message.deadline !== null) this.annotate(message);
    if (!this.peer.takesMarks) message.marks = null;
    output.head(message);
    message.number = this.heads++;
    if (message.parent === null) {
      this.messageBudget--;
      this.messagesSent++;
    }
    if (atOnce) this.finish(message);
    else this.handOn(message);
    if (message.parent === null && message.expectsReply) output.commitRequest(this.owner.awaitedCalls);
    else output.commit();
  }

  private finish(message: OutboundMessage): void {
    const { output } = this;
    const { value, payloadSize } = message;
    if (value !== null) output.payload(value.buffer, value.start, payloadSize);
    else if (payloadSize > 0) output.bytes(Part.Payload, message.payload as Uint8Array);
    this.byteBudget -= payloadSize;
    const { written } = output;
    message.onBodyEncoded(written);
    message.onFinished(written);
  }

  private handOn(message: OutboundMessage): void {
    this.scheduler ??= new Scheduler(this);
    this.scheduler.add(message);
    message.owner?.onSendProgress(message);
  }

  private announceShapes(message: OutboundMessage, { all }: Shapes): void {
    while (this.shapesAnnounced < all.length)
      this.output.extension({ kind: 'shape', keys: all[this.shapesAnnounced++] });
    message.addMark(Mark.Shaped);
  }

  private annotate({ annotations, deadline }: OutboundMessage): void {
    const { output } = this;
    if (!this.peer.extended) return;
    if (annotations !== null) output.extension({ kind: 'metadata', metadata: annotations.all });
    if (deadline === null) return;
    if (deadline !== NEVER)
      output.deadline(Math.min(Math.max(Math.ceil(deadline - this.clock.now()), 0), NO_DEADLINE - 1));
    else if (this.peer.takesMarks) output.deadline(NO_DEADLINE);
  }

  private refuse(message: OutboundMessage): boolean {
    const refusal = refusalOf(message, this.peer);
    if (refusal !== null) message.fail(refusal);
    return refusal !== null;
  }
}

/** What the peer could only answer by closing the connection fails here, alone. */
function refusalOf(message: OutboundMessage, { extended, maxFiles, maxHeadSize }: PeerTerms): SocketyError | null {
  const { length } = message.files;
  if (message.annotations?.required && !extended)
    return new SocketyError('UNSUPPORTED', 'The peer speaks only the base protocol, which cannot carry metadata');
  if (length > maxFiles)
    return new SocketyError('LIMIT_EXCEEDED', `${length} files exceed the peer's maxFiles, ${maxFiles}`);
  if (headSize(message) > maxHeadSize)
    return new SocketyError('LIMIT_EXCEEDED', `The file names exceed the peer's maxHeadSize, ${maxHeadSize} bytes`);
  return null;
}
