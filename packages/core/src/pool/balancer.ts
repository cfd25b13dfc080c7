import type { Call, Route } from '../connection/call.js';
import type { Connection } from '../connection/connection.js';
import { type ErrorCode, quote, RemoteError, SocketyError } from '../errors.js';
import { clock } from '../platform.js';
import type { Alarm, Sleeper } from '../session/ports.js';
import type { HealthWatch } from './health-watch.js';
import type { Member } from './member.js';
import type { Settings } from './options.js';

/** This many bytes waiting to leave weigh as much as one unanswered request. */
const BYTES_PER_REQUEST = 64 * 1024;
/** More than any real load, so an unhealthy peer is taken only if all are. */
const UNHEALTHY_LOAD = 2 ** 29;
/** The failures that lie with one peer. Any other, such as a payload over a limit, would only come again. */
const PEER_FAULTS: readonly string[] = ['CONNECTION_CLOSED', 'PROTOCOL_ERROR', 'UNAVAILABLE'];
/** The peers that an error names. Thousands of calls may fail with it at once. */
const MAX_NAMED = 3;

/** A call that waits for a peer, until its time is up. */
class Waiter implements Sleeper {
  readonly alarm: Alarm;

  constructor(
    readonly onAlarm: () => void,
    delay: number,
  ) {
    this.alarm = clock.setAlarm(this, delay);
  }
}

/** @internal Chooses a connection for each call, holds calls in order while there is none, and decides on retries. */
export class Balancer implements Route {
  /** Why it takes no more messages. */
  refusal: SocketyError | null = null;
  private readonly queue = new Map<Call, Waiter>();
  private turn = 0;

  constructor(
    private readonly members: readonly Member[],
    readonly settings: Settings,
  ) {}

  get queued(): number {
    return this.queue.size;
  }

  /** The connection for a new message, or null if it has to wait. `tried` is taken only if there is no other. */
  pick(tried: Connection | null): Connection | null {
    return this.refusal === null && this.queue.size === 0 ? this.leastLoaded(tried) : null;
  }

  dispatch(call: Call, connection: Connection | null): void {
    call.route = this;
    if (connection === null) this.wait(call);
    else call.sendOn(connection);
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
      const connection = this.leastLoaded(null);
      if (connection === null) return;
      this.remove(call);
      call.sendOn(connection);
    }
  }

  refuseAll(error: SocketyError): void {
    for (const call of this.queue.keys()) call.fail(error);
  }

  /** Why waiting is in vain, if every peer has refused the credentials. */
  lockout(): SocketyError | null {
    if (!this.members.every((member) => member.lockedOut)) return null;
    return this.explain('UNAUTHORIZED', 'Every peer refuses the credentials');
  }

  /** An error that goes on to say why the first few peers are down. */
  explain(code: ErrorCode, message: string): SocketyError {
    const { members } = this;
    const reasons = members
      .slice(0, MAX_NAMED)
      .map(({ address, error }) => `${address}: ${error?.message ?? 'still connecting'}`);
    if (members.length > MAX_NAMED) reasons.push(`and ${members.length - MAX_NAMED} more`);
    const cause = members.find((member) => member.error !== null)?.error ?? undefined;
    return new SocketyError(code, `${message} (${reasons.join('; ')})`, { cause, maybeHandled: false });
  }

  private wait(call: Call): void {
    const { maxQueued, replyTimeout } = this.settings;
    const refusal = this.refusal ?? this.lockout();
    if (refusal !== null) call.fail(refusal);
    else if (this.queue.size >= maxQueued)
      call.fail(this.explain('UNAVAILABLE', `No peer is up, and maxQueued, ${maxQueued}, messages wait already`));
    else {
      const limit = call.terms?.limit;
      const time = limit ? 'its timeout' : `replyTimeout, ${replyTimeout} ms`;
      const expire = (): void =>
        call.fail(this.explain('TIMEOUT', `No peer was up for ${quote(call.action)} within ${time}`));
      this.queue.set(call, new Waiter(expire, limit ? limit.at - clock.now() : replyTimeout));
    }
  }

  private remove(call: Call): void {
    const waiter = this.queue.get(call);
    waiter?.alarm.cancel(waiter);
    this.queue.delete(call);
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

  /** The search starts after the last choice, so equals take turns. */
  private leastLoaded(tried: Connection | null): Connection | null {
    const { members } = this;
    let best: Connection | null = null;
    let least = Number.POSITIVE_INFINITY;
    for (let left = members.length, index = this.turn; left > 0 && least > 0; left--) {
      if (++index === members.length) index = 0;
      const { connection, health } = members[index];
      if (connection?.state !== 'open') continue;
      const load = connection === tried ? Number.MAX_VALUE : loadOf(connection, health);
      if (load >= least) continue;
      best = connection;
      least = load;
      this.turn = index;
    }
    return best;
  }
}

/** The last error must not claim that the message was never handled if an earlier attempt may have been. */
function overall(call: Call, error: SocketyError): SocketyError {
  if (!call.maybeHandled || error.maybeHandled) return error;
  return new SocketyError(error.code as ErrorCode, error.message, { cause: error.cause });
}

function loadOf(connection: Connection, health: HealthWatch | null): number {
  const load = connection.session.clientCalls.unanswered + Math.floor(connection.queuedBytes / BYTES_PER_REQUEST);
  return health === null ? load : load - Number(health.asking) + (health.healthy ? 0 : UNHEALTHY_LOAD);
}
