import { SocketyError } from '../errors.js';
import {
  BYTE_BUDGET,
  type DecoderLimits,
  EARLY_BYTES,
  EMPTY,
  headSize,
  MAX_CHANNELS,
  MAX_COPIED,
  MESSAGE_BUDGET,
  Part,
  weighHead,
} from '../protocol.js';
import { Queue } from '../support/queue.js';
import type { Source } from './content.js';
import type { Departure } from './departure.js';
import { Scheduler } from './scheduler.js';
import type { Session } from './session.js';
import { RECORD_WEIGHT } from './weight.js';

/** With this much waiting for the socket, a middling payload takes turns instead of going ahead of later calls. */
const MAX_BACKLOG = 1024 * 1024;
/** With this much, messages are held, so that requests alone never make the inbox wait for the socket. */
const MAX_MESSAGE_BACKLOG = 4 * MAX_BACKLOG;
const MAX_DEADLINE = 0xffffffff;

/** The lines in which departures wait. Each is served in order, and none holds up another. */
const enum Line {
  Response,
  ResponseWithStream,
  Message,
  MessageWithStream,
  /** Messages that have not been tried yet: the session is not open, its socket is full, or the budget is spent. */
  Held,
  /** Those whose payload is declared empty, until its source has proved so. They leave in any order. */
  Unchecked,
}

function lineOf({ parent, hasStream }: Departure): Line {
  if (parent === null) return hasStream ? Line.MessageWithStream : Line.Message;
  return hasStream ? Line.ResponseWithStream : Line.Response;
}

/** Starts messages and responses as soon as the peer's budgets and channels allow. */
export class Outbound {
  /** How many channels the peer reads. */
  channelCount = MAX_CHANNELS;
  /** Made by the first departure that takes more than one step. */
  scheduler: Scheduler | null = null;
  peerLimits: DecoderLimits;
  byteBudget = BYTE_BUDGET;
  messageBudget = 0;
  /** Heads written so far. */
  heads = 0;
  messagesSent = 0;
  /** The weight of the departures that wait or are under way, and of the responses among them. */
  unsentBytes = 0;
  unsentReplyBytes = 0;
  private lines: Queue<Departure>[] | null = null;

  constructor(private readonly session: Session) {
    this.peerLimits = session.limits;
  }

  get idle(): boolean {
    return this.unsentBytes === 0;
  }

  /** Whether a response has to wait for a channel. */
  get repliesWait(): boolean {
    return this.lines !== null && this.lines[Line.Response].length + this.lines[Line.ResponseWithStream].length > 0;
  }

  open(): void {
    this.messageBudget = this.session.extended ? MESSAGE_BUDGET : Number.POSITIVE_INFINITY;
    if (!this.session.extended) this.byteBudget = Number.POSITIVE_INFINITY;
    this.resume();
  }

  send(departure: Departure): void {
    const held = departure.parent === null && (!this.takesMessages || this.isOccupied(Line.Held));
    if (departure.payloadSize === 0 && typeof departure.payload === 'function')
      void this.checkEmpty(departure, departure.payload());
    else if (held) this.wait(departure, Line.Held);
    else this.startOrWait(departure);
  }

  /** Takes a departure out of its line, if it is in one. */
  withdraw(departure: Departure): void {
    if (departure.place === null) return;
    departure.place.queue.remove(departure.place);
    departure.place = null;
    this.account(departure, -1);
  }

  account(departure: Departure, sign: 1 | -1): void {
    const weight = sign * (departure.weight + RECORD_WEIGHT);
    this.unsentBytes += weight;
    if (departure.parent !== null) this.unsentReplyBytes += weight;
  }

  onBudget(bytes: number, messages: number): void {
    this.byteBudget += bytes;
    this.messageBudget += messages;
    this.scheduler?.onBudget();
    this.resume();
  }

  /** Writes all that can go now. Returns true if it stopped only to give the event loop a turn. */
  pump(): boolean {
    for (;;) {
      this.resume();
      const transfers = this.scheduler?.transfers.size;
      if (this.scheduler?.pump()) return true;
      // A transfer that finished has freed a channel.
      if (this.scheduler?.transfers.size === transfers) return false;
    }
  }

  /** Starts those that wait and now can go. */
  private resume(): void {
    if (this.idle) this.lines = null;
    if (this.lines === null) return;
    for (const [line, queue] of this.lines.entries()) {
      if (line === Line.Unchecked) break;
      for (let next = queue.peek(); next !== undefined; next = queue.peek()) {
        if (next.parent === null && !this.takesMessages) break;
        if (line !== Line.Held && !this.hasChannel(next, this.fitsAtOnce(next))) break;
        this.withdraw(next);
        if (line === Line.Held) this.startOrWait(next);
        else this.start(next, this.fitsAtOnce(next));
      }
    }
  }

  /** Every departure that waits or is under way. */
  takeAll(): Departure[] {
    const waiting = (this.lines ?? []).flatMap((queue) => [...queue]);
    for (const departure of waiting) this.withdraw(departure);
    return [...waiting, ...Array.from(this.scheduler?.transfers.values() ?? [], (transfer) => transfer.departure)];
  }

  /** An empty payload ends with its head, after which it would be too late to say that its source had bytes. */
  private async checkEmpty(departure: Departure, source: Source): Promise<void> {
    departure.payload = () => source;
    this.wait(departure, Line.Unchecked);
    await source.pull(0).catch((error: SocketyError) => departure.fail(error));
    this.session.onWorkDone();
    if (departure.error !== null) return;
    source.close(null);
    this.withdraw(departure);
    departure.payload = EMPTY;
    this.send(departure);
  }

  private get takesMessages(): boolean {
    return this.messageBudget > 0 && this.session.output.size < MAX_MESSAGE_BACKLOG;
  }

  private isOccupied(line: Line): boolean {
    return this.lines !== null && this.lines[line].length > 0;
  }

  private wait(departure: Departure, line: Line): void {
    this.lines ??= Array.from({ length: Line.Unchecked + 1 }, () => new Queue<Departure>());
    departure.place = this.lines[line].push(departure);
    this.account(departure, 1);
  }

  private startOrWait(departure: Departure): void {
    const atOnce = this.fitsAtOnce(departure);
    if (this.hasChannel(departure, atOnce) && (atOnce || !this.isOccupied(lineOf(departure))))
      this.start(departure, atOnce);
    else this.wait(departure, lineOf(departure));
  }

  private fitsAtOnce({ payload, payloadSize: size, hasStream, files }: Departure): boolean {
    if (hasStream || files.length > 0) return false;
    if (size === 0) return true;
    if (size > this.byteBudget || typeof payload === 'function') return false;
    return size <= MAX_COPIED || (size <= EARLY_BYTES && this.session.output.backlog < MAX_BACKLOG);
  }

  private hasChannel(departure: Departure, atOnce: boolean): boolean {
    const { scheduler } = this;
    if (scheduler === null) return true;
    if (atOnce) return scheduler.channels.anyFree;
    return scheduler.channels.canTake(departure.hasStream, departure.parent !== null) && !scheduler.full;
  }

  private start(departure: Departure, atOnce: boolean): void {
    const { output } = this.session;
    const plain = atOnce && departure.annotations === null;
    if (!plain && this.refuse(departure)) return;
    if (this.scheduler !== null) output.switchTo(this.scheduler.channels.next);
    if (!plain || departure.deadline !== null) this.annotate(departure);
    output.head(departure);
    departure.number = this.heads++;
    if (departure.parent === null) {
      this.messageBudget--;
      this.messagesSent++;
    }
    if (atOnce) this.finish(departure);
    else this.handOn(departure);
    if (departure.parent === null && departure.expectsReply) output.commitRequest(this.session.calls.awaited);
    else output.commit();
  }

  private finish(departure: Departure): void {
    const { output } = this.session;
    if (departure.payloadSize > 0) output.bytes(Part.Payload, departure.payload as Uint8Array);
    this.byteBudget -= departure.payloadSize;
    const { written } = output;
    departure.onBodyEncoded(written);
    departure.onFinished(written);
  }

  private handOn(departure: Departure): void {
    this.scheduler ??= new Scheduler(this.session, this.channelCount);
    this.scheduler.add(departure, weighHead(headSize(departure), departure.files.length));
    departure.onStarted();
  }

  private refuse(departure: Departure): boolean {
    const refusal = this.refusal(departure);
    if (refusal !== null) departure.fail(refusal);
    return refusal !== null;
  }

  private annotate({ annotations, deadline }: Departure): void {
    const { output, extended } = this.session;
    if (!extended) return;
    if (annotations !== null) output.extension({ kind: 'metadata', metadata: annotations.all });
    if (deadline !== null)
      output.deadline(Math.min(Math.max(Math.ceil(deadline - performance.now()), 0), MAX_DEADLINE));
  }

  /** Fails here, alone, what the peer could only answer by closing the connection. */
  private refusal(departure: Departure): SocketyError | null {
    const { maxFiles, maxHeadSize } = this.peerLimits;
    if (departure.annotations?.required && !this.session.extended) {
      return new SocketyError('UNSUPPORTED', 'The peer speaks only the base protocol, which cannot carry metadata');
    }
    if (departure.files.length > maxFiles) {
      return new SocketyError(
        'LIMIT_EXCEEDED',
        `${departure.files.length} files exceed the peer's maxFiles, ${maxFiles}`,
      );
    }
    if (headSize(departure) > maxHeadSize) {
      return new SocketyError('LIMIT_EXCEEDED', `The file names exceed the peer's maxHeadSize, ${maxHeadSize} bytes`);
    }
    return null;
  }
}
