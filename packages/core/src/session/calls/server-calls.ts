import { FastReply } from '@sockety/protocol-spec';
import { SocketyError } from '../../errors.js';
import type { Limits } from '../../limits.js';
import { Queue } from '../../support/queue.js';
import type { Shares } from '../load/memory.js';
import type { PeerTerms } from '../peer-terms.js';
import { NEVER, type Wakeable } from '../ports.js';
import { sendableReason } from '../reasons.js';
import type { OutboundMessage } from '../send/outbound-message.js';
import { Written } from '../send/output.js';
import type { SendQueue } from '../send/send-queue.js';
import { IdTable } from './id-table.js';
import { type Inbox, weighInput } from './inbox.js';
import { maxParked } from './older-peers.js';
import type { ServerCall } from './server-call.js';
import { CallState } from './state.js';

/** What a handler that is sending a stream is taken to hold beyond its input. */
const STREAM_WEIGHT = 4096;

export interface ServerCallsOwner extends Wakeable {
  onWorkDone(): void;
}

const succeed = (written: Written): void => written.settle(null);

/** The peer's requests, from their arrival until nothing more can happen to them. */
export class ServerCalls {
  readonly table = new IdTable<ServerCall>();
  readonly peer: PeerTerms;
  /** Set once a graceful close has begun. */
  drainingFor: SocketyError | null = null;
  /** Set once the session has ended, and the second only if that was not orderly. */
  closedBy: SocketyError | null = null;
  lostBy: SocketyError | null = null;
  /** Those that stay open with no handler running, oldest first. */
  private parked: Queue<ServerCall> | null = null;

  constructor(
    readonly sendQueue: SendQueue,
    private readonly inbox: Inbox,
    private readonly shares: Shares,
    private readonly limits: Limits,
    private readonly owner: ServerCallsOwner,
  ) {
    this.peer = sendQueue.peer;
  }

  get owesReplies(): boolean {
    return this.table.some((call) => call.state === CallState.Waiting);
  }

  /** Cancels what is past its deadline, and returns the next deadline. */
  expire(now: number): number {
    let next = NEVER;
    let passed: SocketyError | undefined;
    for (const call of this.table.items()) {
      if (call.deadline === null) continue;
      if (call.deadline > now) next = Math.min(next, call.deadline);
      else {
        passed ??= new SocketyError('TIMEOUT', "The caller's deadline has passed");
        call.cancel(passed);
      }
    }
    this.table.trim();
    return next;
  }

  drain(reason: SocketyError): void {
    this.drainingFor = reason;
    for (const call of this.table.items()) call.onDrain(reason);
  }

  /** One-way messages that wait are not listed, and so still get their handlers: their sender takes them as sent. */
  close(error: SocketyError, orderly: boolean): void {
    for (const call of this.table.items()) if (call.expectsReply || !orderly) call.cancel(error);
  }

  // What a call asks for.

  setListed(call: ServerCall, listed: boolean): void {
    if (!listed) this.table.remove(call);
    else if (this.closedBy !== null && call.expectsReply) call.cancel(this.closedBy);
    else {
      this.table.add(call);
      if (call.deadline !== null) this.owner.wakeBy(call.deadline);
    }
    this.owner.onWorkDone();
  }

  setParked(call: ServerCall, parked: boolean): void {
    if (parked === (call.place !== null)) return;
    this.parked ??= new Queue();
    if (call.place !== null) this.parked.remove(call.place);
    call.place = parked ? this.parked.push(call) : null;
    const limit = maxParked(this.peer, this.limits);
    if (this.parked.length > limit) this.evict(this.parked.peek() as ServerCall, limit);
  }

  setWeight(call: ServerCall, weight: number): void {
    if (weight !== call.weight) this.shares.inputs.add(weight - call.weight);
    call.weight = weight;
  }

  onHold(call: ServerCall, holdsBefore: number): void {
    if (holdsBefore === 0) {
      this.setParked(call, false);
      this.inbox.running++;
    }
    if (holdsBefore <= 1 && call.message !== null) call.addWeight(weighInput(call.message, this.shares.memory));
  }

  onIdle(call: ServerCall): void {
    if (call.streaming) this.inbox.streaming--;
    call.streaming = false;
    call.update();
    this.inbox.onHandlerDone();
  }

  onCancel(call: ServerCall): void {
    this.inbox.withdraw(call);
    call.update();
  }

  onResponse(call: ServerCall, response: OutboundMessage): void {
    this.shares.memory.noteReply(call.action, response.weight);
    if (call.streaming || call.holds === 0 || !response.hasStream) return;
    call.streaming = true;
    call.addWeight(STREAM_WEIGHT);
    this.inbox.streaming++;
    this.sendQueue.output.schedule(false);
  }

  /** Ends a response that nobody takes. It succeeds only after a turn of the loop, or a handler's own loop could spin. */
  dropResponse(call: ServerCall, response: OutboundMessage): void {
    const failure = call.expectsReply ? (call.error ?? this.closedBy) : null;
    if (failure !== null) response.fail(failure);
    else {
      if (response.hasStream || response.weight < response.payloadSize || response.files.length > 0) {
        response.closeSources(
          new SocketyError('DISCARDED', 'The caller takes no more replies, so nobody reads this one'),
        );
      }
      this.sendQueue.clock.afterIo(succeed, response.written);
    }
  }

  writeCode(call: ServerCall, code: number): Written {
    const { output } = this.sendQueue;
    if (call.error !== null) return Written.already(call.error);
    output.fastReply(call.id, code);
    const { written } = output;
    output.commit();
    return written;
  }

  writeFailure(call: ServerCall, error: SocketyError, code: FastReply): void {
    if (!this.peer.extended) this.writeCode(call, code);
    else if (call.error === null)
      this.sendQueue.output.control({ kind: 'failure', id: call.id, reason: sendableReason(error, this.peer.dialect) });
  }

  private evict(oldest: ServerCall, limit: number): void {
    const error = new SocketyError(
      'LIMIT_EXCEEDED',
      `Over ${limit} requests stay open on this connection with no handler running`,
    );
    // A base caller that has had a reply would take a code for one more, and may be done with the request anyway.
    if (this.peer.extended || oldest.state === CallState.Waiting) oldest.failWith(error, FastReply.InternalError);
    oldest.cancel(error);
  }
}
