import { SocketyError } from '../errors.js';
import { EARLY_BYTES, EMPTY, Part, partName } from '../protocol.js';
import { Queue } from '../support/queue.js';
import type { Body, Piece, Source } from './content.js';
import type { Departure } from './departure.js';
import type { Written } from './output.js';
import { sendableReason } from './reasons.js';
import type { Scheduler } from './scheduler.js';

/** The most that one transfer writes before the next has its turn. */
const SLICE = 1024 * 1024;
const MAX_PULL = 1024 * 1024;
/** Files that are read at once. A base peer cannot hold one back, so it gets them one after another. */
const PARALLEL_FILES = 16;

const enum Status {
  /** A file whose turn has not come. */
  Unstarted,
  /** In one of the transfer's queues, or being pulled. */
  Busy,
  /** It has something to send, and no leave to. */
  Stalled,
  Ended,
}

class OutPart {
  status = Status.Unstarted;
  offset = 0;
  readonly source: Source | null;
  /** The bytes to send next, then the rest of their piece. */
  chunk: Uint8Array;
  rest: Uint8Array[] = [];
  last: boolean;

  constructor(
    readonly index: number,
    readonly size: number,
    body: Body,
    /** The offset up to which the peer has given credit. */
    public limit: number,
  ) {
    this.last = typeof body !== 'function';
    this.source = typeof body === 'function' ? body() : null;
    this.chunk = typeof body === 'function' ? EMPTY : body;
  }

  load(piece: Piece): void {
    this.rest = piece.chunks.filter((chunk) => chunk.length > 0).reverse();
    this.chunk = this.rest.pop() ?? EMPTY;
    this.last = piece.last;
  }

  take(size: number): Uint8Array {
    const { chunk } = this;
    const whole = size === chunk.length;
    this.offset += size;
    this.chunk = whole ? (this.rest.pop() ?? EMPTY) : chunk.subarray(size);
    return whole ? chunk : chunk.subarray(0, size);
  }
}

/** The parts of a message that did not fit in one step, sent slice by slice on the channel that it holds. */
export class Transfer {
  /** Whether it is in the scheduler's round. */
  scheduled = false;
  private readonly parts: (OutPart | undefined)[] = [undefined, undefined];
  private readonly ready = new Queue<OutPart>();
  private readonly awaitingPull = new Queue<OutPart>();
  private readonly awaitingBudget = new Set<OutPart>();
  private nextFile: number = Part.FirstFile;
  private pulls = 0;
  /** Unfinished parts, less the stream. */
  private openBodies: number;
  private streamOpen: boolean;
  /** Why one of those parts was not sent whole. */
  private discarded: SocketyError | null = null;

  constructor(
    private readonly scheduler: Scheduler,
    readonly departure: Departure,
    readonly channel: number,
    readonly headWeight: number,
  ) {
    const { payload, payloadSize, stream, files, session } = departure;
    const limit = session.extended ? 0 : Number.POSITIVE_INFINITY;
    if (payloadSize > 0) this.parts[Part.Payload] = new OutPart(Part.Payload, payloadSize, payload, limit);
    if (stream !== null)
      this.parts[Part.Stream] = new OutPart(Part.Stream, Number.POSITIVE_INFINITY, () => stream, limit);
    for (const file of files) this.parts.push(new OutPart(this.parts.length, file.size, file.body, limit));
    this.openBodies = (payloadSize > 0 ? 1 : 0) + files.length;
    this.streamOpen = stream !== null;
    if (this.openBodies === 0) departure.onBodyEncoded(session.output.written);
    for (const part of [this.parts[Part.Payload], this.parts[Part.Stream]]) if (part !== undefined) this.enqueue(part);
    scheduler.wake(this);
  }

  /** Moves one part forward. Returns false if none can move. */
  step(): boolean {
    const part = this.ready.shift() ?? this.takeFile();
    if (part === undefined) return false;
    if (part.status === Status.Ended) return true;
    if (part.chunk.length > 0) this.write(part);
    if (part.chunk.length === 0) this.refill(part);
    return true;
  }

  onCredit(index: number, limit: number): void {
    const part = this.parts[index];
    if (part === undefined) return;
    part.limit = Math.max(part.limit, limit);
    this.awaitingBudget.delete(part);
    if (part.status === Status.Unstarted || part.status === Status.Stalled) this.enqueue(part);
  }

  onBudget(): void {
    for (const part of this.awaitingBudget) if (part.status === Status.Stalled) this.enqueue(part);
    this.awaitingBudget.clear();
  }

  /** The receiver does not want the rest of a part. */
  onStop(index: number): void {
    const part = this.parts[index];
    if (part === undefined || part.status === Status.Ended) return;
    const { departure } = this;
    const error = new SocketyError('DISCARDED', `The peer discarded ${partName(index)} before it was sent whole`);
    departure.session.output.switchTo(this.channel);
    departure.session.output.extension({ kind: 'cut', part: index });
    if (index !== Part.Stream) this.discarded ??= error;
    this.awaitingBudget.delete(part);
    this.scheduler.wake(this);
    this.endPart(part, error);
  }

  abort(error: SocketyError): void {
    const { session } = this.departure;
    session.output.switchTo(this.channel);
    if (session.extended) session.output.extension({ kind: 'abort', reason: sendableReason(error) });
    else session.output.abort();
    session.output.commit();
    if (this.openBodies > 0) this.departure.written.settle(error);
    const open = this.parts.filter((part): part is OutPart => part !== undefined && part.status !== Status.Ended);
    for (const part of open) part.status = Status.Ended;
    // Another implementation ignores Abort, and fails if the channel is used again.
    this.scheduler.remove(this, session.extended);
    for (const part of open) part.source?.close(error);
  }

  private enqueue(part: OutPart): void {
    part.status = Status.Busy;
    this.ready.push(part);
    this.scheduler.wake(this);
  }

  private get canPull(): boolean {
    return this.pulls < (this.departure.session.extended ? PARALLEL_FILES : 1);
  }

  private takeFile(): OutPart | undefined {
    if (!this.canPull) return undefined;
    if (this.awaitingPull.length > 0 || this.awaitingBudget.size > 0) return this.awaitingPull.shift();
    while (this.nextFile < this.parts.length) {
      const file = this.parts[this.nextFile++] as OutPart;
      if (file.status !== Status.Unstarted) continue;
      file.status = Status.Busy;
      return file;
    }
    return undefined;
  }

  private allowance({ limit, offset }: OutPart): number {
    return Math.max(limit - offset, Math.min(EARLY_BYTES - offset, this.scheduler.spareBudget), 0);
  }

  private stall(part: OutPart): void {
    part.status = Status.Stalled;
    if (part.offset >= EARLY_BYTES) return;
    this.awaitingBudget.add(part);
    this.scheduler.awaitBudget(this);
  }

  private write(part: OutPart): void {
    const size = Math.min(part.chunk.length, this.allowance(part), SLICE);
    if (size === 0) {
      this.stall(part);
      return;
    }
    const { output, outbound } = this.departure.session;
    outbound.byteBudget -= Math.max(0, Math.min(size, EARLY_BYTES - part.offset));
    output.switchTo(this.channel);
    output.bytes(part.index, part.take(size));
    // The receiver takes a payload as ended with its last byte, whatever its source has yet to say.
    if (part.index === Part.Payload && part.offset === part.size) part.last = true;
    if (part.chunk.length > 0) this.ready.push(part);
    else if (!part.last) this.returnPiece(part);
  }

  private returnPiece({ source }: OutPart): void {
    if (source?.onWritten === undefined) return;
    this.departure.session.output.written.listen((error) =>
      error === null ? source.onWritten?.() : source.close(error),
    );
  }

  private refill(part: OutPart): void {
    const isFile = part.index >= Part.FirstFile;
    if (part.last) {
      const { output } = this.departure.session;
      output.switchTo(this.channel);
      output.end(part.index);
      this.returnPiece(part);
      this.endPart(part, null);
    } else if (part.index !== Part.Stream && part.offset < part.size && this.allowance(part) === 0) this.stall(part);
    else if (isFile && !this.canPull) this.awaitingPull.push(part);
    else this.pull(part, isFile ? 1 : 0);
  }

  private pull(part: OutPart, slots: number): void {
    this.pulls += slots;
    (part.source as Source).pull(Math.min(this.allowance(part), MAX_PULL)).then(
      (piece) => {
        this.pulls -= slots;
        this.scheduler.wake(this);
        if (part.status === Status.Ended) return;
        part.load(piece);
        this.enqueue(part);
      },
      (error: SocketyError) => {
        this.pulls -= slots;
        this.scheduler.wake(this);
        if (part.status !== Status.Ended) this.departure.fail(error);
      },
    );
  }

  private endPart(part: OutPart, error: SocketyError | null): void {
    const { departure } = this;
    const { written } = departure.session.output;
    part.status = Status.Ended;
    part.chunk = EMPTY;
    if (part.index === Part.Stream) this.streamOpen = false;
    else if (--this.openBodies === 0) this.onBodiesEncoded(written);
    if (this.openBodies === 0 && !this.streamOpen) {
      this.scheduler.remove(this, true);
      departure.onFinished(written);
    }
    part.source?.close(error);
  }

  /** Even bad news waits for the batch: the sender takes it as leave to reuse the buffers of the other parts. */
  private onBodiesEncoded(batch: Written): void {
    const { departure, discarded } = this;
    if (discarded === null) departure.onBodyEncoded(batch);
    else batch.listen((error) => departure.written.settle(error ?? discarded));
  }
}
