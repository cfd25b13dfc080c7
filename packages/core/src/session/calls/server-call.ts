import { EARLY_BYTES, FastReply, Mark, Part, Uuid } from '@sockety/protocol-spec';
import { type ErrorCode, SocketyError } from '../../errors.js';
import { Latch } from '../../support/latch.js';
import type { Place } from '../../support/queue.js';
import { RECORD_WEIGHT } from '../load/memory.js';
import { toReason } from '../reasons.js';
import type { InboundMessage, InboundOwner } from '../receive/inbound-message.js';
import type { Content } from '../send/content.js';
import { OutboundMessage, type OutboundOwner } from '../send/outbound-message.js';
import { Written } from '../send/output.js';
import type { CallObserver } from './call-observer.js';
import { CallSignals, type CallWatcher } from './call-signals.js';
import type { Entry } from './id-table.js';
import { asksForRelease, keepsAnswered } from './older-peers.js';
import { ReplyQueue } from './reply-queue.js';
import type { ServerCalls } from './server-calls.js';
import { CallEvent, CallState, isOpen, TRANSITIONS } from './state.js';

/** The handler's side of a request or of a one-way message. */
export class ServerCall implements Entry<ServerCall>, InboundOwner, OutboundOwner {
  readonly id: Uuid;
  readonly action: string;
  readonly expectsReply: boolean;
  nextInBucket: Entry<ServerCall>['nextInBucket'] = undefined;
  /** Where it waits for a handler, or is parked after its handlers. */
  place: Place<ServerCall> | null = null;
  /** Whether any reply has been made, even one that nobody takes. */
  replied = false;
  /** Why its caller no longer waits. */
  error: SocketyError | null = null;
  /** Its wait in the inbox, and each handler that goes on past its first tick, count as one. */
  holds = 1;
  /** It is sending a stream, which may never end, and so leaves its place among the running handlers to others. */
  streaming = false;
  /** What it counts as among its connection's inputs, in bytes. */
  weight = 0;
  /** Absent unless it is traced, and read only off the usual path. */
  declare observers?: CallObserver[];
  private readonly marks: number;
  /** Its listeners may keep its payload for as long as it is open. */
  private readonly inputSize: number;
  private current: CallState;
  private signals: CallSignals | null = null;
  private replies: ReplyQueue | null = null;
  private whenIdle: Latch<never> | null = null;

  constructor(
    private readonly calls: ServerCalls,
    /** Null once it is whole and its handlers have ended, so that a request that stays open keeps no payload. */
    public message: InboundMessage | null,
    /** By the clock's `now()`. */
    readonly deadline: number | null,
  ) {
    const { head } = message as InboundMessage;
    this.id = head.id;
    this.action = head.action;
    this.expectsReply = head.expectsReply;
    this.marks = head.marks ?? 0;
    this.inputSize = Math.min(head.payloadSize, EARLY_BYTES);
    this.current = head.expectsReply ? CallState.Waiting : CallState.Released;
  }

  get state(): CallState {
    return this.current;
  }

  get open(): boolean {
    return isOpen(this.current);
  }

  /** Whether its caller takes only the first reply. */
  get wantsOne(): boolean {
    return (this.marks & Mark.Last) !== 0;
  }

  get nested(): boolean {
    return (this.marks & Mark.Nested) !== 0;
  }

  /** Whether any of its responses has not been sent whole. */
  get sending(): boolean {
    return this.replies?.busy === true;
  }

  get watched(): boolean {
    return this.signals !== null;
  }

  get signal(): AbortSignal {
    const signals = this.listen();
    signals.cancellation ??= new AbortController();
    const reason = this.error ?? this.calls.lostBy;
    if (reason !== null) signals.cancellation.abort(reason);
    return signals.cancellation.signal;
  }

  get draining(): AbortSignal {
    const signals = this.listen();
    signals.draining ??= new AbortController();
    if (this.calls.drainingFor !== null) signals.draining.abort(this.calls.drainingFor);
    return signals.draining.signal;
  }

  /** What `draining` has aborted with, if it has. */
  get drainReason(): SocketyError | null {
    return this.signals?.draining?.signal.reason ?? null;
  }

  watch(watcher: CallWatcher): void {
    const { drainingFor, closedBy } = this.calls;
    const reason = this.error ?? closedBy;
    this.listen().watcher = watcher;
    if (reason !== null) watcher.onCancel(reason);
    else if (this.current === CallState.Released) watcher.onRelease?.();
    else if (drainingFor !== null) watcher.onDrain?.(drainingFor);
  }

  /** A handler goes on past this tick. */
  hold(): void {
    this.calls.onHold(this, this.holds++);
    this.update();
  }

  /** A handler, or the wait for one, has ended. */
  unhold(): void {
    if (--this.holds > 0) return;
    this.message?.give();
    this.calls.onIdle(this);
    this.whenIdle?.settle(null);
  }

  afterHandlers(work: () => void): void {
    if (this.holds === 0) work();
    else {
      this.whenIdle ??= new Latch();
      this.whenIdle.listen(work);
    }
  }

  /** Counts memory that its handler holds, for as long as that runs. */
  addWeight(bytes: number): void {
    if (this.holds > 0) this.calls.setWeight(this, this.weight + bytes);
  }

  /** A response, to be given its stream and its metadata, and then to `respond`. */
  createResponse(content: Content): OutboundMessage {
    return new OutboundMessage(content, Uuid.random(), this.id, false);
  }

  respond(response: OutboundMessage, last: boolean): void {
    const { calls } = this;
    if (!this.takeReply(last || this.wantsOne) || calls.closedBy !== null) calls.dropResponse(this, response);
    else {
      if (last) response.marks = Mark.Last;
      else response.expectsReply = asksForRelease(calls.peer, this.watched);
      response.owner = this;
      calls.onResponse(this, response);
      if (this.replies !== null) this.replies.push(response);
      else {
        calls.sendQueue.send(response);
        if (response.carrier?.onChannel === false) this.onSendProgress(response);
      }
    }
    if (this.holds === 0) this.afterLateEnd();
  }

  fastReply(code: number): Written {
    let written: Written;
    if (!this.takeReply(true)) written = Written.already(this.expectsReply ? this.error : null);
    else if (this.replies === null) written = this.calls.writeCode(this, code);
    else written = this.queueCode(this.replies, code);
    if (code !== FastReply.Accept) {
      this.tellAnswer(code);
      if (code <= FastReply.InternalError) this.message?.discardUnread('when its message was refused');
    }
    if (this.holds === 0) this.afterLateEnd();
    return written;
  }

  /** Answers with an error, or toward a base peer with `code`. Throws if the error cannot be sent. */
  failWith(error: SocketyError, code: FastReply): void {
    toReason(error);
    const taken = this.takeReply(true);
    if (taken && this.replies === null) this.calls.writeFailure(this, error, code);
    else if (taken) this.replies?.push(() => this.calls.writeFailure(this, error, code));
    this.tellAnswer(error);
    this.message?.discardUnread('when its message failed');
    if (this.holds === 0) this.afterLateEnd();
  }

  /** Fails the streams of its responses that their writer has not ended, and now never will. */
  failStreams(error: SocketyError): void {
    this.replies?.fail(error, (response) => response.stream?.unfinished === true);
  }

  // What the session calls.

  onRelease(): void {
    this.advance(CallEvent.Release);
    if (this.holds === 0) this.afterLateEnd();
    else this.update();
    this.signals?.onRelease();
  }

  onDrain(reason: SocketyError): void {
    this.signals?.onDrain(reason);
  }

  cancel(reason: SocketyError): void {
    if (this.current === CallState.Failed) return;
    if (this.open || this.sending) for (const observer of this.observers ?? []) observer.onCancel(reason);
    this.advance(CallEvent.Failure);
    this.error = reason;
    this.message?.stop(reason);
    // Even if all of its payload has come, it must not keep its place while it waits for memory.
    if (this.expectsReply && this.message?.collector?.waiting) this.message.part(Part.Payload).discard(reason);
    this.replies?.fail(reason, (response) => response.number < 0);
    this.calls.onCancel(this);
    this.signals?.onCancel(reason);
  }

  onArrived(_message: InboundMessage, error: SocketyError | null): void {
    if (error !== null) this.cancel(error);
    else if (this.holds === 0) this.message = null;
  }

  onAbandoned(): void {}

  onCollected(size: number): void {
    if (this.holds > 0) this.addWeight(size);
    else this.update();
  }

  onSendProgress(response: OutboundMessage): void {
    if (this.replies === null && response.lastBatch !== null) return;
    if (response.error !== null && response.number < 0 && this.current !== CallState.Failed) {
      // The caller saw nothing of it, and must not be left waiting.
      this.advance(CallEvent.LastReply);
      this.tellAnswer(response.error);
      const { code, message } = response.error;
      this.calls.writeFailure(this, new SocketyError(code as ErrorCode, message), FastReply.InternalError);
      this.signals?.onRelease();
    }
    this.replies ??= new ReplyQueue(this.calls.sendQueue);
    this.replies.track(response);
    this.update();
  }

  /** Keeps it findable for as long as a cancel, a deadline or a close could matter to it. */
  update(): void {
    // The commonest: over within its first tick, so that nothing was ever kept of it.
    if (!this.open && this.holds + this.weight === 0 && this.nextInBucket === undefined && this.replies === null)
      return;
    const { calls, current: state } = this;
    const kept =
      state === CallState.Waiting || (state === CallState.Answering && keepsAnswered(calls.peer, this.watched));
    if (this.holds === 0) {
      if (this.message?.openParts === 0) this.message = null;
      calls.setParked(this, kept);
      calls.setWeight(this, kept && calls.closedBy === null ? this.parkedWeight : 0);
    }
    calls.setListed(this, this.current !== CallState.Failed && (kept || this.holds > 0 || this.sending));
  }

  /** A payload that has yet to come does not count, or it could take the very room that it waits for. */
  private get parkedWeight(): number {
    return RECORD_WEIGHT + (this.watched && this.message?.chunk !== null ? this.inputSize : 0);
  }

  /** Notes a reply, and returns whether the caller takes it. */
  private takeReply(last: boolean): boolean {
    const { open } = this;
    this.replied = true;
    this.advance(last ? CallEvent.LastReply : CallEvent.Reply);
    return open;
  }

  private tellAnswer(answer: SocketyError | number): void {
    if (this.observers !== undefined) for (const observer of this.observers) observer.onAnswer(answer);
  }

  private afterLateEnd(): void {
    this.update();
    if (this.observers !== undefined) for (const observer of this.observers) observer.onLateEnd();
  }

  private advance(event: CallEvent): void {
    this.current = TRANSITIONS[this.current][event];
  }

  private listen(): CallSignals {
    if (this.signals === null) {
      this.signals = new CallSignals();
      this.update();
    }
    return this.signals;
  }

  private queueCode(replies: ReplyQueue, code: number): Written {
    const written = new Written();
    replies.push(() => written.follow(this.calls.writeCode(this, code)));
    return written;
  }
}
