import { Mark } from '@sockety/protocol-spec';
import { SocketyError } from '../../errors.js';
import type { OutboundMessage } from '../send/outbound-message.js';
import type { SendQueue } from '../send/send-queue.js';
import type { ClientCalls } from './client-calls.js';
import type { Inbox } from './inbox.js';
import type { ServerCall } from './server-call.js';
import type { ServerCalls } from './server-calls.js';

/** Milliseconds without progress after which nested calls are taken to be waiting for each other. */
const PATIENCE = 2000;

const newerHalf = <Item>(items: Item[]): Item[] => items.slice(items.length >> 1);

function deadlocked(): SocketyError {
  const text =
    'Nested calls wait for each other: the handlers that made them take all of maxRunningHandlers or maxMemory';
  return new SocketyError('LIMIT_EXCEEDED', text, { maybeHandled: false });
}

/**
 * A handler that calls its caller, whose handler calls back in turn, can wait for a place that it holds itself.
 * When every handler waits for the peer and nothing moves, this fails half of the nested calls that cannot start.
 */
export class DeadlockWatch {
  readonly lookAt: number;
  private readonly finished: number;

  constructor(
    private readonly inbox: Inbox,
    private readonly serverCalls: ServerCalls,
    private readonly clientCalls: ClientCalls,
    private readonly sendQueue: SendQueue,
    private readonly since: number,
  ) {
    this.lookAt = since + PATIENCE;
    this.finished = inbox.delivered - inbox.running;
  }

  look(): void {
    const { inbox, sendQueue } = this;
    if (inbox.delivered - inbox.running !== this.finished) return;
    const running = this.serverCalls.table.items().filter((call) => call.holds > 0 && !inbox.holds(call));
    const starved = running.filter((call) => call.message?.collector?.waiting);
    const outgoing = this.clientCalls.table.items().filter((call) => call.active && this.isOursNested(call.message));
    // A relay's handlers wait for another peer, which may be waiting for a call that it has sent back through here.
    const relaying = running.filter((call) => call.message?.relayed && !call.streaming);
    const working = inbox.running - inbox.streaming - starved.length - relaying.length;
    if (outgoing.length === 0 || outgoing.length < working) return;

    const error = deadlocked();
    for (const call of newerHalf(inbox.calls.filter(this.isTheirsNested))) inbox.refuse(call, error);
    for (const call of newerHalf(starved.filter(this.isTheirsNested))) {
      inbox.refuse(call, new SocketyError('LIMIT_EXCEEDED', error.message));
    }
    // Calls that the peer's backlog keeps from leaving are out of its sight.
    const { held } = sendQueue;
    if (held === null || held.movedAt >= this.since || !running.some((call) => call.nested)) return;
    for (const message of newerHalf([...held.messages].filter(this.isOursNested))) message.fail(error);
  }

  // An older peer has no marks, so any of its calls may be nested.
  private readonly isTheirsNested = (call: ServerCall): boolean =>
    call.nested || (call.expectsReply && !this.sendQueue.peer.takesMarks);

  private readonly isOursNested = (message: OutboundMessage | null): boolean =>
    message?.expectsReply === true && (message.marks === null || (message.marks & Mark.Nested) !== 0);
}
