import { EARLY_BYTES, EMPTY, Part, partName } from '@sockety/protocol-spec';
import { markReceived, SocketyError } from '../../errors.js';
import { Queue } from '../../support/queue.js';
import type { Dialect } from '../../values/index.js';
import { sendableReason } from '../reasons.js';
import type { Source } from './content.js';
import type { Carrier, OutboundMessage } from './outbound-message.js';
import { OutboundPart, PartState } from './outbound-part.js';
import type { Output, Written } from './output.js';

/** The most that one message writes before the next has its turn. */
const SLICE = 1024 * 1024;
const MAX_PULL = 1024 * 1024;
/** Files that are read at once. A base peer cannot hold one back, so it gets them one after another. */
const PARALLEL_FILES = 16;

export interface SenderHost {
  readonly output: Output;
  readonly extended: boolean;
  readonly dialect: Dialect;
  readonly spareBudget: number;
  readonly readAt: number;
  wake(sender: ChannelSender): void;
  spendBudget(bytes: number): void;
  awaitBudget(sender: ChannelSender): void;
  remove(sender: ChannelSender, reuseChannel: boolean): void;
}

/** The parts of a message that did not fit in one step, sent slice by slice on the channel that it holds. */
export class ChannelSender implements Carrier {
  readonly onChannel = true;
  /** Whether the peer has begun to read any part. */
  credited = false;
  /** Whether it is in the scheduler's round. */
  scheduled = false;
  private readonly parts: (OutboundPart | undefined)[] = [undefined, undefined];
  private readonly ready = new Queue<OutboundPart>();
  private readonly awaitingPull = new Queue<OutboundPart>();
  private readonly awaitingBudget = new Set<OutboundPart>();
  private nextFile: number = Part.FirstFile;
  private pulls = 0;
  /** Unfinished parts, less the stream. */
  private openBodies: number;
  private streamOpen: boolean;
  /** Why one of those parts was not sent whole. */
  private discarded: SocketyError | null = null;

  constructor(
    private readonly scheduler: SenderHost,
    readonly message: OutboundMessage,
    readonly channel: number,
    readonly headWeight: number,
    private readonly startedAt: number,
  ) {
    const { payload, payloadSize, stream, files } = message;
    const limit = scheduler.extended ? 0 : Number.POSITIVE_INFINITY;
    if (payloadSize > 0)
      this.parts[Part.Payload] = new OutboundPart(Part.Payload, payloadSize, message.value?.bytes ?? payload, limit);
    if (stream !== null)
      this.parts[Part.Stream] = new OutboundPart(Part.Stream, Number.POSITIVE_INFINITY, () => stream, limit);
    for (const file of files) this.parts.push(new OutboundPart(this.parts.length, file.size, file.body, limit));
    this.openBodies = (payloadSize > 0 ? 1 : 0) + files.length;
    this.streamOpen = stream !== null;
    if (this.openBodies === 0) message.onBodyEncoded(scheduler.output.written);
    for (const part of [this.parts[Part.Payload], this.parts[Part.Stream]]) if (part !== undefined) this.enqueue(part);
    scheduler.wake(this);
  }

  get stalledSince(): number {
    const { output, readAt } = this.scheduler;
    const isStalled = (part?: OutboundPart): boolean => part?.state === PartState.Stalled && part.index !== Part.Stream;
    const unread = !this.credited && this.parts.some(isStalled);
    return Math.max(unread ? readAt : output.blockedSince, this.startedAt);
  }

  get obstacle(): string {
    return 'the peer to read it: it does not, or is at maxRunningHandlers or maxMemory';
  }

  /** Moves one part forward. Returns false if none can move. */
  step(): boolean {
    const part = this.ready.shift() ?? this.takeFile();
    if (part === undefined) return false;
    if (part.state === PartState.Ended) return true;
    if (part.chunk.length > 0) this.write(part);
    if (part.chunk.length === 0) this.refill(part);
    return true;
  }

  onCredit(index: number, limit: number): void {
    const part = this.parts[index];
    if (part === undefined) return;
    this.credited = true;
    part.limit = Math.max(part.limit, limit);
    this.awaitingBudget.delete(part);
    if (part.state === PartState.Unstarted || part.state === PartState.Stalled) this.enqueue(part);
  }

  onBudget(): void {
    for (const part of this.awaitingBudget) if (part.state === PartState.Stalled) this.enqueue(part);
    this.awaitingBudget.clear();
  }

  /** The receiver does not want the rest of a part. */
  onStop(index: number): void {
    const part = this.parts[index];
    if (part === undefined || part.state === PartState.Ended) return;
    const error = markReceived(
      new SocketyError('DISCARDED', `The peer discarded ${partName(index)} before it was sent whole`),
    );
    this.scheduler.output.switchTo(this.channel);
    this.scheduler.output.extension({ kind: 'cut', part: index });
    if (index !== Part.Stream) this.discarded ??= error;
    this.awaitingBudget.delete(part);
    this.scheduler.wake(this);
    this.endPart(part, error);
  }

  giveUp(error: SocketyError): void {
    const { output, extended } = this.scheduler;
    output.switchTo(this.channel);
    if (extended) output.extension({ kind: 'abort', reason: sendableReason(error, this.scheduler.dialect) });
    else output.abort();
    output.commit();
    if (this.openBodies > 0) this.message.written.settle(error);
    const open = this.parts.filter(
      (part): part is OutboundPart => part !== undefined && part.state !== PartState.Ended,
    );
    for (const part of open) part.state = PartState.Ended;
    // Another implementation ignores Abort, and fails if the channel is used again.
    this.scheduler.remove(this, extended);
    for (const part of open) part.source?.close(error);
  }

  private enqueue(part: OutboundPart): void {
    part.state = PartState.Busy;
    this.ready.push(part);
    this.scheduler.wake(this);
  }

  private get canPull(): boolean {
    return this.pulls < (this.scheduler.extended ? PARALLEL_FILES : 1);
  }

  private takeFile(): OutboundPart | undefined {
    if (!this.canPull) return undefined;
    if (this.awaitingPull.length > 0 || this.awaitingBudget.size > 0) return this.awaitingPull.shift();
    while (this.nextFile < this.parts.length) {
      const file = this.parts[this.nextFile++] as OutboundPart;
      if (file.state !== PartState.Unstarted) continue;
      file.state = PartState.Busy;
      return file;
    }
    return undefined;
  }

  private allowance({ limit, offset }: OutboundPart): number {
    return Math.max(limit - offset, Math.min(EARLY_BYTES - offset, this.scheduler.spareBudget), 0);
  }

  private stall(part: OutboundPart): void {
    part.state = PartState.Stalled;
    if (part.offset >= EARLY_BYTES) return;
    this.awaitingBudget.add(part);
    this.scheduler.awaitBudget(this);
  }

  private write(part: OutboundPart): void {
    const size = Math.min(part.chunk.length, this.allowance(part), SLICE);
    if (size === 0) {
      this.stall(part);
      return;
    }
    const { output } = this.scheduler;
    this.scheduler.spendBudget(Math.max(0, Math.min(size, EARLY_BYTES - part.offset)));
    output.switchTo(this.channel);
    output.bytes(part.index, part.take(size));
    if (part.index >= Part.FirstFile) this.message.files[part.index - Part.FirstFile].onSent?.(part.offset);
    // The receiver takes a payload as ended with its last byte, whatever its source has yet to say.
    if (part.index === Part.Payload && part.offset === part.size) part.last = true;
    if (part.chunk.length > 0) this.ready.push(part);
    else if (!part.last) this.returnPiece(part);
  }

  private returnPiece({ source }: OutboundPart): void {
    if (source?.onWritten === undefined) return;
    this.scheduler.output.written.listen((error) => (error === null ? source.onWritten?.() : source.close(error)));
  }

  private refill(part: OutboundPart): void {
    const isFile = part.index >= Part.FirstFile;
    if (part.last) {
      const { output } = this.scheduler;
      output.switchTo(this.channel);
      output.end(part.index);
      this.returnPiece(part);
      this.endPart(part, null);
    } else if (part.index !== Part.Stream && part.offset < part.size && this.allowance(part) === 0) this.stall(part);
    else if (isFile && !this.canPull) this.awaitingPull.push(part);
    else this.pull(part, isFile ? 1 : 0);
  }

  private pull(part: OutboundPart, slots: number): void {
    this.pulls += slots;
    (part.source as Source).pull(Math.min(this.allowance(part), MAX_PULL)).then(
      (piece) => {
        this.pulls -= slots;
        this.scheduler.wake(this);
        if (part.state === PartState.Ended) return;
        part.load(piece);
        this.enqueue(part);
      },
      (error: SocketyError) => {
        this.pulls -= slots;
        this.scheduler.wake(this);
        if (part.state !== PartState.Ended) this.message.fail(error);
      },
    );
  }

  private endPart(part: OutboundPart, error: SocketyError | null): void {
    const { message } = this;
    const { written } = this.scheduler.output;
    part.state = PartState.Ended;
    part.chunk = EMPTY;
    if (part.index === Part.Stream) this.streamOpen = false;
    else if (--this.openBodies === 0) this.onBodiesEncoded(written);
    if (this.openBodies === 0 && !this.streamOpen) {
      this.scheduler.remove(this, true);
      message.onFinished(written);
    }
    part.source?.close(error);
  }

  /** Even bad news waits for the batch: the sender takes it as leave to reuse the buffers of the other parts. */
  private onBodiesEncoded(batch: Written): void {
    const { message, discarded } = this;
    if (discarded === null) message.onBodyEncoded(batch);
    else batch.listen((error) => message.written.settle(error ?? discarded));
  }
}
