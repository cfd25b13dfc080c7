import { brokenPromise, OpenMessage, overlongHead, partName, UnfinishedHead } from './channel.js';
import { MAX_OPEN_WEIGHT, Part } from './constants.js';
import type { Reason } from './extension.js';
import { type DecoderLimits, type FrameSink, Noise } from './frame-sink.js';
import { type Head, MARKS_BIT, promisesWhole, reservedFlag, weighHead } from './head.js';
import { ProtocolError } from './protocol-error.js';

/** What holding one early packet costs beside its bytes. */
const EARLY_OVERHEAD = 128;

type State<Message> = UnfinishedHead | OpenMessage<Message>;

/** What each channel of one direction is carrying. A message that is whole at once never enters it. */
export class ChannelTable<Message> {
  current = 0;
  /** Whether heads may have marks: the sender has announced version 2 or later. */
  takesMarks = false;
  private channels: (State<Message> | undefined)[] | null = null;
  private unfinishedBytes = 0;
  private openWeight = 0;
  /** The one message open past the limit: its sender wrote it whole, but a read may have cut it. */
  private overdraft: OpenMessage<Message> | null = null;

  constructor(
    private readonly sink: FrameSink<Message>,
    private readonly limits: DecoderLimits,
  ) {}

  private get state(): State<Message> | undefined {
    return this.channels?.[this.current];
  }

  private set state(state: State<Message> | undefined) {
    this.channels ??= [];
    this.channels[this.current] = state;
  }

  /** Checks a Message or Response packet of `size` bytes before any of it is read. */
  expectHead(size: number): void {
    if (this.state !== undefined) throw this.channelTaken();
    if (size > this.limits.maxHeadSize) throw this.headTooLarge();
  }

  expectFlags(flags: number): void {
    if (flags & MARKS_BIT && !this.takesMarks) throw reservedFlag('A head', flags);
  }

  beginHead(first: number): void {
    this.state = new UnfinishedHead(first, this.limits.maxFiles);
  }

  expectContinue(): UnfinishedHead {
    const { state } = this;
    if (state instanceof UnfinishedHead) return state;
    throw new ProtocolError(`A Continue packet arrived on channel ${this.current}, which has no unfinished head`);
  }

  /** `more` says that the packet goes on after these bytes. */
  headBytes(bytes: Buffer, start: number, end: number, more: boolean): void {
    const state = this.expectContinue();
    if (state.size === 0) this.expectFlags(bytes[start]);
    this.hold(state, end - start);
    const head = state.append(bytes, start, end);
    if (head === null) return;
    if (more) throw overlongHead();
    if (promisesWhole(head)) throw brokenPromise();
    this.free(state);
    this.head(head, state.size, null, 0);
    for (const { part, bytes } of state.early) {
      if (bytes === null) this.end(part, false);
      else this.bytes(part, bytes);
    }
  }

  head(head: Head, size: number, input: Buffer | null, start: number): void {
    const payloadLeft = input === null ? head.payloadSize : 0;
    if (payloadLeft > 0 || head.hasStream || head.files.length > 0) this.open(head, size, input, start, payloadLeft);
    else this.sink.head(head, input, start, this.current);
  }

  private open(head: Head, size: number, input: Buffer | null, start: number, payloadLeft: number): void {
    const overweight = this.openWeight >= MAX_OPEN_WEIGHT;
    if (overweight && (head.hasStream || head.files.length > 0 || this.overdraft !== null)) {
      throw new ProtocolError(`The heads of unfinished messages weigh over ${MAX_OPEN_WEIGHT} bytes`, 'LIMIT_EXCEEDED');
    }
    const message = this.sink.head(head, input, start, this.current);
    const open = new OpenMessage(message, weighHead(size, head.files.length), head, payloadLeft);
    this.openWeight += open.weight;
    this.state = open;
    if (overweight) this.overdraft = open;
  }

  /** Checks a body packet of `size` bytes before any of it is read. */
  expectBytes(part: number, size: number): void {
    if (size === 0) {
      this.sink.noise(Noise.Idle);
      return;
    }
    const state = this.carrying(part);
    if (state instanceof UnfinishedHead) return;
    state.expect(part, size);
    if (size === 1 && state.remaining(part) > 1) this.sink.noise(Noise.Trickle);
  }

  bytes(part: number, bytes: Buffer): void {
    const state = this.carrying(part);
    if (state instanceof UnfinishedHead) {
      this.hold(state, bytes.length + EARLY_OVERHEAD);
      state.early.push({ part, bytes: Buffer.from(bytes) });
      return;
    }
    const left = state.take(part, bytes.length);
    this.sink.bytes(state.message, part, bytes);
    if (left === 0 && part === Part.Payload) this.end(part, false);
  }

  end(part: number, cut: boolean): void {
    const state = this.carrying(part);
    if (state instanceof UnfinishedHead) {
      if (cut) throw new ProtocolError('A Cut packet arrived before the end of its head');
      this.hold(state, EARLY_OVERHEAD);
      state.early.push({ part, bytes: null });
      return;
    }
    state.end(part, cut);
    if (state.finished) this.free(state);
    this.sink.end(state.message, part, cut);
  }

  abort(reason: Reason | null): void {
    const { state } = this;
    this.sink.noise(state === undefined ? Noise.Idle : Noise.Churn);
    if (state !== undefined) this.free(state);
    if (state instanceof OpenMessage) this.sink.abort(state.message, reason);
  }

  private carrying(part: number): State<Message> {
    const { state } = this;
    if (state !== undefined) return state;
    throw new ProtocolError(
      `A packet for ${partName(part)} arrived on channel ${this.current}, which carries no message`,
    );
  }

  private hold(state: UnfinishedHead, size: number): void {
    state.held += size;
    this.unfinishedBytes += size;
    if (this.unfinishedBytes > this.limits.maxHeadSize) throw this.headTooLarge();
  }

  private free(state: State<Message>): void {
    if (state instanceof UnfinishedHead) this.unfinishedBytes -= state.held;
    else this.openWeight -= state.weight;
    if (state === this.overdraft) this.overdraft = null;
    this.state = undefined;
  }

  private channelTaken(): ProtocolError {
    return new ProtocolError(`A head arrived on channel ${this.current}, whose last message is unfinished`);
  }

  private headTooLarge(): ProtocolError {
    return new ProtocolError(`The peer's heads exceed maxHeadSize, ${this.limits.maxHeadSize} bytes`, 'LIMIT_EXCEEDED');
  }
}
