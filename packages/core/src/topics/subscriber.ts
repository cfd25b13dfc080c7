import { EMPTY, FastReply, NO_FILES } from '@sockety/protocol-spec';
import type { Connection } from '../connection/connection.js';
import type { Message } from '../connection/message.js';
import { Outgoing } from '../connection/outgoing.js';
import { topicClosing } from '../connection/reply-codes.js';
import { annotationsOf } from '../connection/send-options.js';
import type { CallWatcher } from '../session/calls/call-signals.js';
import type { ServerCall } from '../session/calls/server-call.js';
import { RECORD_WEIGHT } from '../session/load/memory.js';
import type { Written } from '../session/send/output.js';
import type { Packed } from '../values/index.js';
import { GAP_MARK, QUIET_FOR } from './format.js';

type Event = Outgoing<'response', false>;

export const eventOf = (payload: Uint8Array | Packed): Event =>
  new Outgoing('response', '', 0, payload, NO_FILES, false);

const WELCOME = eventOf(EMPTY);
const GAP = eventOf(GAP_MARK);

/** Stands for a name that was never published. */
const MAX_QUIET = Number.MAX_SAFE_INTEGER;

/** One subscription, on the serving side: a request that stays open with no handler running. */
export class Subscriber implements CallWatcher {
  private readonly call: ServerCall;
  private readonly connection: Connection;
  /** The sending of a gap notice, if no event has followed it. */
  private notice: Written | null = null;

  constructor(
    { call, connection }: Message,
    readonly name: string,
    /** Takes it off its topic, and returns whether it was still on. */
    private readonly remove: (subscriber: Subscriber) => boolean,
  ) {
    this.call = call;
    this.connection = connection;
  }

  start(quietFor: number): void {
    const { call } = this;
    this.connection.session.shares.inputs.add(this.weight);
    call.watch(this);
    if (!call.open) return;
    const welcome = call.createResponse(WELCOME);
    welcome.annotations = annotationsOf({ hints: { [QUIET_FOR]: String(Math.floor(Math.min(quietFor, MAX_QUIET))) } });
    call.respond(welcome, false);
  }

  /** Returns false if the event was skipped, which the subscriber is told. */
  send(event: Event): boolean {
    const { call } = this;
    if (!this.isBehind()) {
      this.notice = null;
      call.respond(call.createResponse(event), false);
      return true;
    }
    // A notice that has not left yet will arrive after this loss too, and so covers it.
    if (this.notice?.settled !== false) {
      const notice = call.createResponse(GAP);
      this.notice = notice.written;
      call.respond(notice, false);
    }
    return false;
  }

  onCancel(): void {
    this.onRelease();
  }

  onRelease(): void {
    if (this.remove(this)) this.connection.session.shares.inputs.add(-this.weight);
  }

  /** The calls that a closing server lets finish may still publish. */
  onDrain(): void {
    const handlersDone = this.connection.setup.owner?.lastHandlers();
    if (handlersDone) void handlersDone.then(() => this.end());
    else this.end();
  }

  private end(): void {
    this.onRelease();
    this.call.failWith(topicClosing(), FastReply.Reject);
  }

  /** What it holds beyond an open request. */
  private get weight(): number {
    return RECORD_WEIGHT + 2 * this.call.action.length;
  }

  /** A large reply to some other call does not count against a subscriber whose own events leave at once. */
  private isBehind(): boolean {
    const { output, sendQueue, limits, shares } = this.connection.session;
    if (!output.blocked && !this.call.sending) return false;
    const unsent = output.backlog + (this.call.sending ? sendQueue.unsentBytes : 0);
    return unsent > limits.maxBufferedBytes || !shares.replies.fits(0);
  }
}
