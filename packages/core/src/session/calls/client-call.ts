import { Mark, type Uuid } from '@sockety/protocol-spec';
import { SocketyError, unhandled } from '../../errors.js';
import type { AbortWatcher } from '../../support/abort-watch.js';
import type { InboundMessage, InboundOwner } from '../receive/inbound-message.js';
import type { Content, Source } from '../send/content.js';
import { OutboundMessage, type OutboundOwner } from '../send/outbound-message.js';
import type { CallTerms } from './call-terms.js';
import type { ClientCalls } from './client-calls.js';
import type { Entry } from './id-table.js';
import { isLast, LaterReplies, type Reply } from './later-replies.js';
import { wasAskedForRelease } from './older-peers.js';
import { CallEvent, CallState, isOpen, TRANSITIONS } from './state.js';
import { timeoutError } from './timeout-error.js';

/** Which replies the program has asked for. */
export const enum Wanted {
  Undecided,
  First,
  All,
  /** It has said that it takes no more. */
  None,
}

/** What a listed call counts as, in a sum. */
export const enum Counted {
  /** Someone waits for its replies. */
  Awaited = 1,
  /** It has no reply and no stream, so the peer is working on it. */
  Unanswered = 2,
  /** It has a reply that nobody has asked for, and may get more. */
  Unclaimed = 4,
}

/** The caller's side of a request. It can be sent again, on any connection, until it has a reply. */
export abstract class ClientCall implements Entry<ClientCall>, InboundOwner, OutboundOwner, AbortWatcher {
  nextInBucket: Entry<ClientCall>['nextInBucket'] = undefined;
  /** The attempt under way, and the connection's calls that it is among; null while it waits for a connection. */
  message: OutboundMessage | null = null;
  calls: ClientCalls | null = null;
  /** What `calls` counts it as. */
  counted = 0;
  first: Reply | null = null;
  later: LaterReplies | null = null;
  error: SocketyError | null = null;
  private current: CallState;
  /** Whether the peer keeps the request until it hears that we take no more replies. */
  private owesRelease = false;
  /** Responses that are still arriving. */
  private arriving: Set<InboundMessage> | null = null;

  constructor(
    readonly id: Uuid,
    readonly action: string,
    private readonly expectsReply: boolean,
    public wanted: Wanted,
    readonly terms: CallTerms | null,
  ) {
    this.current = expectsReply ? CallState.Waiting : CallState.Released;
  }

  get state(): CallState {
    return this.current;
  }

  /** Whether work is under way, as opposed to the call being merely open to replies that nobody has asked for. */
  get active(): boolean {
    const state = this.current;
    if (state === CallState.Waiting || (state === CallState.Answering && this.wanted === Wanted.All)) return true;
    return state !== CallState.Failed && (this.message?.unfinished !== false || this.arriving !== null);
  }

  /** A reply came, or the call is over. It must not throw. */
  protected abstract onChange(): void;

  /** The attempt failed before any reply. Returns null if the call will be sent again, or else the error to end with. */
  protected abstract onAttemptFailed(error: SocketyError): SocketyError | null;

  /** Begins to watch its signals. Returns false if it has failed already. */
  begin(): boolean {
    const { terms } = this;
    if (terms === null) return true;
    const aborted = terms.signals.find((signal) => signal.aborted);
    if (aborted !== undefined) this.onAbort(aborted.reason);
    else if (terms.limit !== null && terms.limit.timeout <= 0) this.fail(timeoutError(this, null));
    else terms.setWatching(true, this);
    return this.error === null;
  }

  protected attempt(calls: ClientCalls, content: Content, stream: Source | null): OutboundMessage {
    const message = new OutboundMessage(content, this.id, null, this.expectsReply);
    const { terms } = this;
    message.owner = this;
    message.stream = stream;
    if (this.expectsReply) message.marks = calls.marks | (this.wanted === Wanted.First ? Mark.Last : 0);
    if (terms !== null) {
      message.annotations = terms.annotations;
      message.deadline = terms.limit?.at ?? null;
    }
    this.owesRelease = this.expectsReply;
    this.message = message;
    this.calls = calls;
    return message;
  }

  /** Asks for the first reply or for all of them. The first request counts. */
  want(wanted: Wanted.First | Wanted.All): void {
    const { message } = this;
    if (this.wanted !== Wanted.Undecided) return;
    this.wanted = wanted;
    if (wanted === Wanted.First && this.first !== null) this.takeNoMore();
    else if (wanted === Wanted.First && message !== null) this.calls?.markLast(message);
    this.update();
  }

  /** The program takes no more replies. Those already handed over go on arriving. */
  leave(cancel: boolean): void {
    this.wanted = Wanted.None;
    if (cancel && isOpen(this.current)) {
      if ((this.message?.number ?? -1) >= 0) this.sendCancel(false);
      else this.fail(new SocketyError('CANCELLED', 'The request was left before it was sent'));
    }
    this.takeNoMore();
    this.update();
    this.onChange();
  }

  /** Gives up from this end, and tells the peer. */
  fail(error: SocketyError): void {
    if (this.current === CallState.Failed || (this.current === CallState.Ended && !this.active)) return;
    const { message, arriving } = this;
    const outOfTime = error.code === 'TIMEOUT';
    // An abort tells the peer by itself, and a peer that was given the deadline keeps it.
    const peerKnows = !message?.lastBatch || !this.expectsReply || (outOfTime && message.deadline !== null);
    if (!peerKnows) this.sendCancel(outOfTime);
    this.onFailure(error);
    for (const response of arriving ?? []) response.stop(error);
  }

  // What the session calls.

  onReply(reply: Reply): void {
    const isResponse = typeof reply !== 'number';
    this.advance(isLast(reply) ? CallEvent.LastReply : CallEvent.Reply);
    if (isResponse) this.follow(reply);
    if (this.first !== null) this.keep(reply);
    else {
      this.first = reply;
      if (isResponse) reply.give();
      if (this.wanted === Wanted.First) this.advance(CallEvent.Release);
    }
    this.update();
    this.onChange();
  }

  /** It has failed, and the peer knows. */
  onFailure(cause: SocketyError): void {
    const { message } = this;
    if (message !== null) {
      message.owner = null;
      message.fail(cause);
    }
    this.calls?.remove(this);
    const failure = message === null || message.number < 0 ? unhandled(cause) : cause;
    const error = this.first === null ? this.onAttemptFailed(failure) : failure;
    if (error === null) return;
    this.advance(CallEvent.Failure);
    this.error = error;
    this.later?.unthrottle();
    this.update();
    this.onChange();
  }

  onSendProgress(message: OutboundMessage): void {
    // Marks survive the start of a message only toward a peer that keeps each request until its end.
    if (message.marks === null) this.owesRelease &&= this.first !== null;
    if (message.error !== null) this.fail(message.error);
    // A call that has had its last reply does not fail, but it may have been listed only for this message.
    if (message.error === null || this.current === CallState.Ended) this.update();
  }

  onArrived(response: InboundMessage): void {
    this.arriving?.delete(response);
    if (this.arriving?.size === 0) this.arriving = null;
    this.update();
  }

  onAbandoned(): void {
    // Of many responses, one may be dropped without giving up the rest.
    if (this.wanted !== Wanted.All)
      this.fail(new SocketyError('CANCELLED', 'The response was destroyed by its reader'));
  }

  onCollected(): void {}

  onAbort(cause: unknown): void {
    this.fail(new SocketyError('CANCELLED', 'The request was cancelled by its signal', { cause }));
  }

  /** Keeps it findable, and its signals and timeout watched, for just as long as they matter. */
  update(): void {
    const { active, calls, message, current: state } = this;
    this.terms?.setWatching(active, this);
    if (calls === null || message === null) return;
    if (state === CallState.Released && this.owesRelease && message.number >= 0) {
      this.owesRelease = false;
      calls.output.control({ kind: 'release', id: this.id });
    }
    if (!active && !isOpen(state)) calls.remove(this);
    else if (!active) calls.list(this, Counted.Unclaimed);
    else {
      const awaited = this.wanted === Wanted.Undecided ? 0 : Counted.Awaited;
      calls.list(this, state === CallState.Waiting && !message.hasStream ? awaited | Counted.Unanswered : awaited);
    }
  }

  private advance(event: CallEvent): void {
    this.current = TRANSITIONS[this.current][event];
  }

  private takeNoMore(): void {
    this.later?.drop();
    this.advance(CallEvent.Release);
  }

  /** Notes what a response leaves to do: parts to wait for, or a peer to release. */
  private follow(response: InboundMessage): void {
    if (response.openParts > 0) {
      response.owner = this;
      this.arriving ??= new Set();
      this.arriving.add(response);
    }
    if ((this.message?.marks ?? 0) & Mark.Last) this.owesRelease = false;
    else if (wasAskedForRelease(response.reception.peer, response.head)) this.owesRelease = true;
  }

  private keep(reply: Reply): void {
    const { maxBufferedBytes } = (this.calls as ClientCalls).limits;
    this.later ??= new LaterReplies();
    this.later.push(reply, this.wanted === Wanted.All);
    if (this.current === CallState.Ended) this.later.unthrottle();
    if (this.later.weight <= maxBufferedBytes) return;
    this.fail(new SocketyError('LIMIT_EXCEEDED', `Unread replies exceed maxBufferedBytes, ${maxBufferedBytes} bytes`));
  }

  private sendCancel(timedOut: boolean): void {
    this.owesRelease = false;
    if (this.calls?.peer.extended) this.calls.output.control({ kind: 'cancel', id: this.id, timedOut });
  }
}
