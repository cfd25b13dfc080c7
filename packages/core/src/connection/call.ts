import { Uuid } from '@sockety/protocol-spec';
import type { SocketyError } from '../errors.js';
import { ClientCall, type Wanted } from '../session/calls/client-call.js';
import type { Reply } from '../session/calls/later-replies.js';
import { CallState } from '../session/calls/state.js';
import type { Source } from '../session/send/content.js';
import type { OutboundMessage } from '../session/send/outbound-message.js';
import { Written } from '../session/send/output.js';
import { type Observed, ON_CALL } from '../support/observing.js';
import type { Connection } from './connection.js';
import type { Outgoing } from './outgoing.js';
import { type CallOptions, termsOf } from './send-options.js';

/** @internal What finds a call its connection, and perhaps another after a failure. */
export interface Route {
  /** Returns null if it takes the call for another attempt, or else the error to end it with. */
  onAttemptFailed(call: Call, error: SocketyError): SocketyError | null;
  onReply?(call: Call, reply: Reply): void;
}

/** @internal A message that has a reply, a timeout, a signal or a route to look after. */
export class Call extends ClientCall {
  /** That of the latest attempt. */
  connection: Connection | null = null;
  route: Route | null = null;
  attempts = 0;
  /** Whether an attempt before the latest may have been handled. */
  maybeHandled = false;
  stream: Source | null;
  listener: { onChange(): void } | null = null;
  readonly idempotent: boolean;
  /** Over all attempts. */
  private overallWritten: Written | null = null;

  constructor(
    /** Null once no other attempt can follow. */
    public outgoing: Outgoing | null,
    expectsReply: boolean,
    wanted: Wanted,
    options: (CallOptions & Observed<Connection>) | undefined,
  ) {
    const { action, stream } = outgoing as Outgoing;
    super(options?.id ?? Uuid.random(), action, expectsReply, wanted, options === undefined ? null : termsOf(options));
    this.stream = stream;
    this.idempotent = options?.idempotent === true;
    options?.[ON_CALL]?.(this);
  }

  /** Settles once head, payload and files have been handed to the operating system, by whichever attempt. */
  get written(): Written {
    const { message } = this;
    const final = this.route === null || (message?.lastBatch && this.state !== CallState.Waiting);
    if (this.overallWritten === null && message !== null && final) return message.written;
    if (this.overallWritten === null) {
      this.overallWritten = new Written();
      if (message !== null) this.followWritten(message);
      if (this.error !== null) this.overallWritten.settle(this.error);
    }
    return this.overallWritten;
  }

  sendOn(connection: Connection): void {
    const { clientCalls } = connection.session;
    const message = this.attempt(clientCalls, this.outgoing as Outgoing, this.stream);
    this.connection = connection;
    this.attempts++;
    if (this.route === null) this.outgoing = null;
    if (this.overallWritten !== null) this.followWritten(message);
    connection.announce(message);
    clientCalls.start(this, message);
  }

  override onReply(reply: Reply): void {
    this.route?.onReply?.(this, reply);
    super.onReply(reply);
  }

  protected onChange(): void {
    if (this.first !== null) this.outgoing = null;
    if (this.error !== null) this.overallWritten?.settle(this.error);
    this.listener?.onChange();
  }

  protected onAttemptFailed(cause: SocketyError): SocketyError | null {
    const unsent = this.message === null;
    const error = this.route === null ? cause : this.route.onAttemptFailed(this, cause);
    if (error !== null && unsent) {
      this.stream?.close(error);
      this.outgoing?.close(error);
    }
    return error;
  }

  private followWritten(message: OutboundMessage): void {
    message.written.listen((error) => {
      // The failure of an attempt is the call's only if no other follows, and `onChange` hears of that.
      if (error === null || error.code === 'DISCARDED' || !this.active) this.overallWritten?.settle(error);
    });
  }
}
