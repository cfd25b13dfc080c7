import { FastReply } from '@sockety/protocol-spec';
import { SocketyError } from '../../errors.js';
import type { Limits } from '../../limits.js';
import { Latch } from '../../support/latch.js';
import { type Place, Queue } from '../../support/queue.js';
import { HEALTH_ACTION } from '../health.js';
import { type Memory, RECORD_WEIGHT, type Shares } from '../load/memory.js';
import { Pace } from '../load/pace.js';
import type { Claim } from '../load/quota.js';
import type { Backlog, Turns } from '../load/turns.js';
import type { FlowControl } from '../receive/flow-control.js';
import type { InboundMessage } from '../receive/inbound-message.js';
import type { SendQueue } from '../send/send-queue.js';
import { repliesPileUp } from './reply-pressure.js';
import type { ServerCall } from './server-call.js';

/** What a running handler is taken to hold beside its input. */
const HANDLER_WEIGHT = 1024;
/** Health checks that may run beyond `maxRunningHandlers`. */
const HEALTH_PLACES = 16;
/** A new call is taken if its turn would come within this share of its time, which leaves room for a wrong guess. */
const SAFE_SHARE = 0.9;

export interface InboxOwner {
  /** Whether handlers may start at all. If not, `resume()` follows. */
  takesMessages(): boolean;
  onMessage(call: ServerCall): void;
  /** Runs `work` outside the context of whatever has set it off, which waiting messages must not inherit. */
  detached(work: () => void): void;
  onWorkDone(): void;
}

/** The memory that a message takes while it waits, less its parts. */
function weighWaiting({ head, metadata }: InboundMessage): number {
  let weight = 2 * RECORD_WEIGHT + head.actionSize;
  for (const file of head.files) weight += RECORD_WEIGHT + file.name.length;
  if (metadata !== null) for (const key in metadata) weight += RECORD_WEIGHT + key.length + metadata[key].length;
  return weight;
}

/** The memory that a message takes once its handler runs. A payload that has yet to come counts when it is collected. */
export function weighInput(message: InboundMessage, memory: Memory): number {
  const { head, chunk, metadata, parts } = message;
  const records = metadata === null && parts === null ? 0 : weighWaiting(message);
  return chunk === null ? 0 : HANDLER_WEIGHT + records + head.payloadSize + memory.expectedReply(head.action);
}

/** Hands messages to their handlers in order, and holds them back while the connection has all the work that it may. */
export class Inbox implements Backlog, Claim {
  running = 0;
  /** The running handlers that are sending a stream. */
  streaming = 0;
  delivered = 0;
  /** The highest number among the heads that have reached a handler. */
  lastDelivered = -1;
  /** Calls that were refused or given up while they waited. */
  shed = 0;
  /** The memory that waiting messages take, less their parts. */
  weight = 0;
  served = 0;
  private waiting: Queue<ServerCall> | null = null;
  private pace: Pace | null = null;
  private delivering = false;
  private awaitsTurn = false;
  private awaitsMemory: Place<Claim> | null = null;
  /** The call last started whose action gives large replies. */
  private lastLarge: ServerCall | null = null;
  private emptied: Latch<never> | null = null;

  constructor(
    private readonly sendQueue: SendQueue,
    private readonly flow: FlowControl,
    private readonly shares: Shares,
    readonly turns: Turns,
    private readonly limits: Limits,
    private readonly owner: InboxOwner,
  ) {}

  get length(): number {
    return this.waiting?.length ?? 0;
  }

  /** The messages that wait, oldest first. */
  get calls(): ServerCall[] {
    return [...(this.waiting ?? [])];
  }

  /** The memory that the next message needs. */
  get size(): number {
    const message = this.waiting?.peek()?.message;
    return message ? weighInput(message, this.shares.memory) : 0;
  }

  /** Settles once no message waits and no handler runs. */
  get whenEmpty(): Latch<never> {
    this.emptied ??= new Latch();
    const { emptied } = this;
    this.noteIfEmpty();
    return emptied;
  }

  holds(call: ServerCall): boolean {
    return call.place !== null && call.place.queue === this.waiting;
  }

  offer(call: ServerCall): void {
    this.flow.onMessageArrived();
    if (call.error !== null) this.giveUp(call);
    else if (this.length === 0 && this.turns.open && this.hasRoomFor(call)) this.deliver(call);
    else if (call.action === HEALTH_ACTION && this.hasRoomForHealth()) this.deliver(call);
    else this.keep(call);
  }

  /** Takes a call out of the queue, if it is there, and so frees its place. */
  withdraw(call: ServerCall): void {
    if (!this.holds(call)) return;
    this.takeOut(call);
    this.giveUp(call);
    this.sendQueue.output.schedule(false);
  }

  /** Answers a waiting call as never handled. */
  refuse(call: ServerCall, error: SocketyError): void {
    call.failWith(error, FastReply.InternalError);
    call.cancel(error);
  }

  onHandlerDone(): void {
    this.running--;
    this.resume();
    if (this.emptied !== null) this.noteIfEmpty();
    this.owner.onWorkDone();
  }

  resume(): void {
    if (this.length === 0 || this.delivering || this.awaitsTurn) return;
    if (this.takeTurn()) this.turns.wait(this);
  }

  onRoom(): void {
    this.awaitsMemory = null;
    this.resume();
  }

  takeTurn(): boolean {
    const { delivered, turns } = this;
    this.delivering = true;
    if (this.canStartNext()) this.owner.detached(() => this.deliverWaiting());
    this.delivering = false;
    if (this.delivered > delivered) this.onMoved(this.delivered - delivered);
    this.awaitsTurn = this.length > 0 && !turns.open;
    return this.awaitsTurn;
  }

  private canStartNext(): boolean {
    const next = this.waiting?.peek();
    return next !== undefined && this.turns.open && this.hasRoomFor(next);
  }

  private deliverWaiting(): void {
    do {
      const next = this.waiting?.peek() as ServerCall;
      if (this.hasExpired(next)) continue;
      this.takeOut(next);
      this.deliver(next);
    } while (this.canStartNext());
  }

  private keep(call: ServerCall): void {
    const message = call.message as InboundMessage;
    const weight = weighWaiting(message);
    this.waiting ??= new Queue();
    this.pace ??= new Pace(this.sendQueue.clock.now());
    call.place = this.waiting.push(call);
    this.weight += weight;
    this.shares.unread.add(weight);
    // Nothing that could be looked up by its id ever happens to a one-way message that waits.
    if (call.expectsReply) call.update();
    if (call.deadline !== null && this.isHopeless(call, this.length / SAFE_SHARE, this.sendQueue.clock.now()))
      this.refuse(call, tooBusy());
    // Messages that only wait for their turn are soon gone, with their neighbours in the read buffer.
    else if (!this.awaitsTurn || this.pace.interval > 0) message.compact();
    if (this.length === 1) this.resume();
  }

  private takeOut(call: ServerCall): void {
    const weight = weighWaiting(call.message as InboundMessage);
    call.place?.queue.remove(call.place);
    call.place = null;
    this.weight -= weight;
    this.shares.unread.add(-weight);
    if (this.length === 0) this.pace = null;
    if (this.awaitsMemory !== null) this.shares.inputs.withdraw(this.awaitsMemory);
    this.awaitsMemory = null;
  }

  private giveUp(call: ServerCall): void {
    const { delivering } = this;
    this.shed++;
    this.running++;
    this.flow.onMessageLeft();
    // The next message is not started from here: it may be about to be given up too.
    this.delivering = true;
    call.unhold();
    this.delivering = delivering;
  }

  private hasExpired(call: ServerCall): boolean {
    if (call.deadline === null || !call.expectsReply || call.deadline > this.sendQueue.clock.now()) return false;
    call.cancel(new SocketyError('TIMEOUT', "The caller's deadline has passed"));
    return true;
  }

  /** Whether its time will be up before it and the `ahead` messages before it have run. */
  private isHopeless({ deadline, expectsReply }: ServerCall, ahead: number, now: number): boolean {
    const interval = this.pace?.interval ?? 0;
    return deadline !== null && expectsReply && interval > 0 && now + (ahead + 1) * interval > deadline;
  }

  private onMoved(count: number): void {
    const now = this.sendQueue.clock.now();
    this.sendQueue.output.schedule(false);
    if (!this.pace?.record(count, now)) return;
    let ahead = 0;
    let error: SocketyError | undefined;
    for (const call of this.calls) {
      if (!this.isHopeless(call, ahead + 1, now)) ahead++;
      else {
        error ??= tooBusy();
        this.refuse(call, error);
      }
    }
  }

  private hasRoomFor(call: ServerCall): boolean {
    const { shares, limits } = this;
    if (this.running - this.streaming >= limits.maxRunningHandlers || !this.owner.takesMessages()) return false;
    if (repliesPileUp(this.sendQueue, shares, limits, call.action) || this.awaitsLargeReply(call)) return false;
    if (shares.inputs.fits(weighInput(call.message as InboundMessage, shares.memory))) return true;
    if (this.length > 0) this.awaitsMemory ??= shares.inputs.wait(this);
    return false;
  }

  /** While memory for replies is short, large ones are made one at a time, so that a client that stalls holds only one. */
  private awaitsLargeReply({ action }: ServerCall): boolean {
    const { lastLarge, shares } = this;
    if (lastLarge === null || lastLarge.holds === 0 || lastLarge.replied) return false;
    const expected = shares.memory.expectedReply(action);
    return expected > 0 && !shares.replies.fits(expected);
  }

  private hasRoomForHealth(): boolean {
    const { maxRunningHandlers, maxBufferedBytes } = this.limits;
    const hasPlace = this.running - this.streaming < maxRunningHandlers + HEALTH_PLACES;
    return hasPlace && this.sendQueue.output.backlog <= maxBufferedBytes && this.owner.takesMessages();
  }

  private deliver(call: ServerCall): void {
    this.running++;
    this.delivered++;
    this.flow.onMessageLeft();
    const message = call.message as InboundMessage;
    this.lastDelivered = Math.max(this.lastDelivered, message.number);
    if (this.shares.memory.expectedReply(call.action) > 0) this.lastLarge = call;
    message.handle();
    this.turns.beforeHandler();
    this.owner.onMessage(call);
    this.turns.afterHandler(call.action, call.holds === 1);
    call.unhold();
  }

  private noteIfEmpty(): void {
    if (this.running > 0 || this.length > 0) return;
    const { emptied } = this;
    this.emptied = null;
    emptied?.settle(null);
  }
}

function tooBusy(): SocketyError {
  const text = 'The server is overloaded: this call could not have been answered within its timeout';
  return new SocketyError('UNAVAILABLE', text, { maybeHandled: false });
}
