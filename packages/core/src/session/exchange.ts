import { SocketyError } from '../errors.js';
import { FastReply, type Head, type Metadata, type Uuid } from '../protocol.js';
import { Arrival } from './arrival.js';
import type { Entry } from './id-table.js';
import { Written } from './output.js';
import { sendableReason, toReason } from './reasons.js';
import type { Reply } from './reply.js';
import { ReplyLine } from './reply-line.js';
import type { Session } from './session.js';

/** An unanswered message with a larger payload is held weakly at once. */
const HEAVY = 64 * 1024;

/** On a signal: its exchange, which has to live as long as the program holds the signal. */
const EXCHANGE = Symbol('exchange');

/** Hears what `signal` would say, for far less than a signal costs, and also of a caller that has had enough. */
export interface ExchangeWatcher {
  onCancel(reason: SocketyError): void;
  onRelease(): void;
}

/** A received message, and all that follows from it: its handler, its replies, its cancellation. */
export class Exchange extends Arrival implements Entry {
  readonly id: Uuid;
  nextInBucket: Entry['nextInBucket'] = null;
  listedAs: Entry['listedAs'] = null;
  replied = false;
  /** A reply was made after which the caller takes no more. */
  concluded = false;
  /** Its caller waits for a fast reply even after a response, so the end of a handler's chain must send one. */
  owesCode = false;
  /** Why its caller no longer waits. */
  cancelled: SocketyError | null = null;
  /** Its place in the inbox and each running handler hold it. */
  private holds = 1;
  watcher: ExchangeWatcher | null = null;
  private controller: AbortController | null = null;
  /** Its caller has said that it takes no more replies. */
  private released = false;
  private line: ReplyLine | null = null;

  constructor(
    session: Session,
    head: Head,
    number: number,
    payload: Buffer | null,
    metadata: Metadata | null,
    /** By `performance.now()`. */
    readonly deadline: number | null,
  ) {
    super(session, head, number, payload, metadata);
    this.id = head.id;
  }

  get idle(): boolean {
    return this.holds === 0;
  }

  get unanswered(): boolean {
    return this.head.expectsReply && !this.replied && this.cancelled === null;
  }

  /** Why no reply can be sent. */
  get obstacle(): SocketyError | null {
    return this.cancelled ?? this.session.closedBy;
  }

  get signal(): AbortSignal {
    if (this.controller === null) {
      this.controller = new AbortController();
      Object.assign(this.controller.signal, { [EXCHANGE]: this });
      const reason = this.cancelled ?? this.session.error;
      if (reason !== null) this.controller.abort(reason);
      this.relist();
    }
    return this.controller.signal;
  }

  /** Whether its signal has been taken, and a caller that still listens could make it abort. */
  get signalled(): boolean {
    return this.controller !== null && this.head.expectsReply && !this.concluded && !this.released;
  }

  onRelease(): void {
    this.released = true;
    this.relist();
    this.watcher?.onRelease();
  }

  watch(watcher: ExchangeWatcher | null): void {
    this.watcher = watcher;
    this.relist();
    if (this.obstacle !== null) watcher?.onCancel(this.obstacle);
  }

  /** A handler goes on past this tick. */
  hold(): void {
    if (this.holds++ === 0) this.session.inbox.running++;
    this.relist();
  }

  release(): void {
    if (--this.holds === 0) {
      this.settle();
      this.relist();
      this.session.inbox.onHandlerDone();
    }
  }

  respond(reply: Reply): void {
    this.noteReply();
    if (!this.head.expectsReply) {
      reply.written.settle(null);
      reply.closeSources(new SocketyError('DISCARDED', 'The message is one-way, so nobody reads a response to it'));
    } else if (this.line === null) reply.dispatch();
    else this.line.push(reply);
  }

  fastReply(code: number): Written {
    this.concluded = true;
    this.noteReply();
    const written = this.line === null ? this.writeCode(code) : this.queueCode(this.line, code);
    if (code >= FastReply.Reject && code <= FastReply.InternalError) this.discardUnread('when its message was refused');
    return written;
  }

  /** Answers with an error, or toward a base peer with `code`. Throws if the error cannot be sent. */
  failWith(error: SocketyError, code: FastReply): void {
    toReason(error);
    this.concluded = true;
    this.noteReply();
    if (this.line === null) this.writeFailure(error, code);
    else this.line.push(() => this.writeFailure(error, code));
    this.discardUnread('when its message failed');
  }

  writeFailure(error: SocketyError, code: FastReply): void {
    const { session } = this;
    if (!session.extended) this.writeCode(code);
    else if (this.head.expectsReply && this.obstacle === null) {
      session.output.control({ kind: 'failure', id: this.id, reason: sendableReason(error) });
    }
  }

  onReplyMoved(reply: Reply): void {
    if (this.line === null && !reply.waiting && reply.transfer === null) return;
    this.line ??= new ReplyLine();
    this.line.track(reply);
  }

  cancel(reason: SocketyError): void {
    if (this.cancelled !== null) return;
    this.cancelled = reason;
    this.relist();
    this.stop(reason);
    this.watcher?.onCancel(reason);
    this.controller?.abort(reason);
  }

  override abort(error: SocketyError): void {
    super.abort(error);
    this.cancel(error);
  }

  /** Keeps it findable for as long as a cancel, a deadline or a close could matter to it. */
  relist(): void {
    const watched = this.watcher !== null || (this.controller !== null && !this.concluded);
    if (this.cancelled === null && (this.holds > 0 || this.unanswered || watched)) this.list();
    else if (this.listedAs !== null) this.session.inbox.exchanges.remove(this);
    if (this.controller !== null && this.holds === 0) this.keepForListeners(this.controller.signal);
  }

  private keepForListeners(signal: AbortSignal): void {
    const { awaitedSignals } = this.session.inbox;
    if (this.signalled && this.cancelled === null) awaitedSignals.keep(this, signal);
    else awaitedSignals.drop(this);
  }

  private list(): void {
    const { exchanges } = this.session.inbox;
    exchanges.add(this);
    if (this.deadline !== null) this.session.sweeper.wakeBy(this.deadline);
    if (this.holds === 0 && this.head.payloadSize > HEAVY) exchanges.weaken(this);
  }

  private noteReply(): void {
    this.replied = true;
    if (this.holds > 0) return;
    this.relist();
    this.session.onWorkDone();
  }

  private queueCode(line: ReplyLine, code: number): Written {
    const written = new Written();
    line.push(() => written.follow(this.writeCode(code)));
    return written;
  }

  private writeCode(code: number): Written {
    const { output } = this.session;
    if (!this.head.expectsReply || this.obstacle !== null)
      return settled(this.head.expectsReply ? this.obstacle : null);
    output.fastReply(this.id, code);
    const { written } = output;
    output.commit();
    return written;
  }
}

function settled(error: SocketyError | null): Written {
  const written = new Written();
  written.settle(error);
  return written;
}
