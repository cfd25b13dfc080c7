import type { Call, Route } from '../connection/call.js';
import type { Connection } from '../connection/connection.js';
import { type ErrorCode, RemoteError, SocketyError } from '../errors.js';
import { clock } from '../platform.js';
import { CallState } from '../session/calls/state.js';
import { Chooser } from './chooser.js';
import type { Member } from './member.js';
import type { Settings } from './options.js';
import type { Outage } from './outage.js';
import type { Roster } from './roster.js';
import { TimedAttempt } from './timed-attempt.js';
import { Timer } from './timer.js';

/** The failures that lie with one peer. Any other, such as a payload over a limit, would only come again. */
const PEER_FAULTS: readonly string[] = ['CONNECTION_CLOSED', 'PROTOCOL_ERROR', 'UNAVAILABLE'];

/** @internal Gives each call a connection, holds calls in order while there is none, and decides on retries. */
export class Balancer implements Route {
  /** Why it takes no more messages. */
  refusal: SocketyError | null = null;
  private readonly queue = new Map<Call, Timer>();
  private readonly chooser: Chooser;
  /** Whose connection `pick` gave last. */
  private picked: Member | null = null;

  constructor(
    roster: Roster,
    private readonly outage: Outage,
    private readonly settings: Settings,
    /** The queue has got its first call, or lost its last. */
    private readonly onQueueChange: () => void,
  ) {
    this.chooser = new Chooser(roster);
  }

  get queued(): number {
    return this.queue.size;
  }

  /** The connection for a new message, or null if it has to wait. `tried` is taken only if there is no other. */
  pick(tried: Connection | null): Connection | null {
    this.picked = this.refusal === null && this.queue.size === 0 ? this.chooser.choose(tried) : null;
    return this.picked?.connection ?? null;
  }

  dispatch(call: Call, connection: Connection | null): void {
    call.route = this;
    if (connection === null) this.wait(call);
    // An input's own code runs while it is encoded, and may have made another call.
    else if (this.picked?.connection !== connection) call.sendOn(connection);
    else this.send(call, this.picked);
  }

  onAttemptFailed(call: Call, error: SocketyError): SocketyError | null {
    const wasQueued = call.message === null;
    this.remove(call);
    if (wasQueued || !this.mayRetry(call, error)) return overall(call, error);
    const connection = this.pick(call.connection);
    // Asking an overloaded peer again would only add to its load.
    if (connection === call.connection && error.code === 'UNAVAILABLE') return overall(call, error);
    call.maybeHandled ||= error.maybeHandled;
    call.message = call.calls = null;
    this.dispatch(call, connection);
    return null;
  }

  /** Sends the calls that wait, now that a peer is up. */
  flush(): void {
    for (const call of this.queue.keys()) {
      const member = this.chooser.choose(null);
      if (member === null) return;
      this.remove(call);
      this.send(call, member);
    }
  }

  refuseAll(error: SocketyError): void {
    for (const call of this.queue.keys()) call.fail(error);
  }

  private send(call: Call, member: Member): void {
    // A one-way message has no reply to time, and the time that a stream takes says nothing of the peer.
    if (call.state === CallState.Waiting && call.stream === null && this.chooser.beginTrial(member))
      call.route = new TimedAttempt(this, member.gauge);
    call.sendOn(member.connection as Connection);
  }

  private wait(call: Call): void {
    const { outage, queue } = this;
    const { maxQueued, replyTimeout } = this.settings;
    const refusal = this.refusal ?? outage.lockout();
    if (refusal !== null) call.fail(refusal);
    else if (queue.size >= maxQueued)
      call.fail(outage.explain('UNAVAILABLE', `No peer is up, and maxQueued, ${maxQueued}, messages wait already`));
    else {
      const limit = call.terms?.limit;
      const time = limit ? "the message's timeout" : `replyTimeout, ${replyTimeout} ms`;
      const expire = (): void => call.fail(outage.explain('TIMEOUT', `No peer was up within ${time}`));
      queue.set(call, new Timer().set(limit ? limit.at - clock.now() : replyTimeout, expire));
      if (queue.size === 1) this.onQueueChange();
    }
  }

  private remove(call: Call): void {
    this.queue.get(call)?.clear();
    if (this.queue.delete(call) && this.queue.size === 0) this.onQueueChange();
  }

  private mayRetry(call: Call, error: SocketyError): boolean {
    return (
      PEER_FAULTS.includes(error.code) &&
      !(error instanceof RemoteError) &&
      (!error.maybeHandled || call.idempotent) &&
      call.outgoing?.repeatable === true &&
      call.attempts < this.settings.maxAttempts &&
      this.refusal === null
    );
  }
}

const doubtfulTwins = new WeakMap<SocketyError, SocketyError>();

/** The last error must not claim that the message was never handled if an earlier attempt may have been. */
function overall(call: Call, error: SocketyError): SocketyError {
  if (!call.maybeHandled || error.maybeHandled) return error;
  const { code, message, cause } = error;
  const twin = doubtfulTwins.get(error) ?? new SocketyError(code as ErrorCode, message, { cause });
  doubtfulTwins.set(error, twin);
  return twin;
}
