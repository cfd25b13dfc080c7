import { MAX_CHANNELS, Mark } from '@sockety/protocol-spec';
import { misuse, type SocketyError, unhandled } from '../../errors.js';
import type { Limits } from '../../limits.js';
import type { PeerTerms } from '../peer-terms.js';
import { type Clock, NEVER, type Wakeable } from '../ports.js';
import { Channels, Use } from '../send/channels.js';
import type { OutboundMessage } from '../send/outbound-message.js';
import type { Output } from '../send/output.js';
import { type ClientCall, Counted, Wanted } from './client-call.js';
import { IdTable } from './id-table.js';
import { type Reply, weighUnread } from './later-replies.js';
import { CallState } from './state.js';
import { timeoutError } from './timeout-error.js';

const MAX_STREAMS = new Channels(MAX_CHANNELS).limitFor(Use.MessageWithStream);

const MAX_UNCLAIMED = 4096;

export interface ClientCallsOwner extends Wakeable {
  readonly address: string;
  /** Whether a handler is running for the peer. */
  readonly serving: boolean;
  /** The peer's messages and responses that have parts to come. */
  readonly openMessages: number;
  send(message: OutboundMessage): void;
  onWorkDone(): void;
}

/** The calls of one connection that can still be answered, cancelled or timed out. */
export class ClientCalls {
  readonly table = new IdTable<ClientCall>();
  awaited = 0;
  unanswered = 0;
  /** Answered calls that nobody has asked about, oldest first, with when each is let go. */
  private unclaimed: Map<ClientCall, number> | null = null;
  private unclaimedWeight = 0;

  constructor(
    readonly output: Output,
    readonly peer: PeerTerms,
    readonly limits: Limits,
    private readonly clock: Clock,
    private readonly owner: ClientCallsOwner,
  ) {}

  get address(): string {
    return this.owner.address;
  }

  /** The marks that a request made now begins with. */
  get marks(): number {
    return this.owner.serving ? Mark.Nested : 0;
  }

  /** The limit that a reply may be waiting at, as far as this end can see. */
  get obstacle(): string | null {
    const full = this.owner.openMessages >= MAX_STREAMS;
    return full
      ? `a reply, while the peer was at the limit of ${MAX_STREAMS} streams at once: one for each channel`
      : null;
  }

  get anyActive(): boolean {
    return this.table.size > (this.unclaimed?.size ?? 0);
  }

  start(call: ClientCall, message: OutboundMessage): void {
    if (call.terms?.hasOwnId && this.table.find(call.id) !== null) {
      message.fail(misuse(`A call with the id ${call.id} is still under way on this connection`));
      return;
    }
    this.owner.send(message);
    if (message.number < 0 && call.message === message) call.update();
    if (message.deadline !== null) this.owner.wakeBy(message.deadline);
  }

  /** Says that a request wants only one reply, if its head has not left yet. */
  markLast(message: OutboundMessage): void {
    if (message.marks !== null && (message.number < 0 || this.output.addMark(message, Mark.Last)))
      message.marks |= Mark.Last;
  }

  list(call: ClientCall, counted: number): void {
    this.table.add(call);
    if (counted !== call.counted) this.recount(call, counted);
  }

  remove(call: ClientCall): void {
    this.table.remove(call);
    if (call.counted !== 0) this.recount(call, 0);
    this.owner.onWorkDone();
  }

  /** Fails those whose time is up, and returns when the next will be. The peer is not blamed before `graceUntil`. */
  expire(now: number, graceUntil: number): number {
    let next = NEVER;
    for (const call of this.table.items()) {
      const limit = call.terms?.limit ?? null;
      const due = this.dueTime(call, graceUntil);
      if (due > now) next = Math.min(next, due);
      else if (call.counted & Counted.Unclaimed) call.want(Wanted.First);
      else call.fail(timeoutError(call, limit === null ? this.limits.replyTimeout : null));
    }
    this.table.trim();
    return next;
  }

  /** The peer handled no head from number `handled` on. */
  close(error: SocketyError, handled: number): void {
    const neverHandled = unhandled(error);
    const numberOf = ({ message }: ClientCall): number => message?.number ?? -1;
    // In the order sent, which a pool then keeps when it sends them again. Those not yet sent are the send queue's.
    const started = this.table.items().filter((call) => numberOf(call) >= 0);
    for (const call of started.sort((a, b) => numberOf(a) - numberOf(b))) {
      call.fail(call.message?.expectsReply && numberOf(call) >= handled ? neverHandled : error);
    }
  }

  private dueTime(call: ClientCall, graceUntil: number): number {
    // An earlier one's listener may have ended it.
    if (call.calls !== this || call.nextInBucket === undefined) return NEVER;
    if (call.counted & Counted.Unclaimed) return this.unclaimed?.get(call) ?? NEVER;
    if (call.terms?.limit) return call.terms.limit.at;
    if (call.state !== CallState.Waiting) return NEVER;
    const { carrier, lastBatch } = call.message as OutboundMessage;
    const since = carrier?.stalledSince ?? (lastBatch?.settled ? lastBatch.at : this.output.blockedSince);
    return Math.max(since + this.limits.replyTimeout, graceUntil);
  }

  private recount(call: ClientCall, counted: number): void {
    const changed = counted ^ call.counted;
    call.counted = counted;
    if (changed & Counted.Awaited) this.awaited += counted & Counted.Awaited ? 1 : -1;
    if (changed & Counted.Unanswered) this.unanswered += counted & Counted.Unanswered ? 1 : -1;
    if (changed & Counted.Unclaimed) this.setUnclaimed(call, (counted & Counted.Unclaimed) !== 0);
  }

  /** A request that nobody asks about keeps its first reply. It stays open, at both ends, only within these bounds. */
  private setUnclaimed(call: ClientCall, isUnclaimed: boolean): void {
    const { unreadTimeout, maxBufferedBytes } = this.limits;
    this.unclaimed ??= new Map();
    this.unclaimedWeight +=
      (isUnclaimed ? 1 : -1) * (weighUnread(call.first as Reply) + (call.message?.payloadSize ?? 0));
    if (!isUnclaimed) {
      this.unclaimed.delete(call);
      return;
    }
    this.unclaimed.set(call, this.clock.now() + unreadTimeout);
    this.owner.onWorkDone();
    const { unclaimed } = this;
    const fullness = (): number => Math.max(this.unclaimedWeight / maxBufferedBytes, unclaimed.size / MAX_UNCLAIMED);
    if (fullness() <= 1) return;
    // Down to half, since each walk over a Map begins by passing the entries that were deleted.
    for (const oldest of this.unclaimed.keys()) {
      if (oldest === call || fullness() <= 0.5) break;
      oldest.want(Wanted.First);
    }
  }
}
