import type { Call, Route } from '../connection/call.js';
import { isRefusal } from '../connection/reply-codes.js';
import type { SocketyError } from '../errors.js';
import { clock } from '../platform.js';
import type { Reply } from '../session/calls/later-replies.js';
import { FAILED, type Gauge } from './gauge.js';

/** @internal Stands in for a call's route during one attempt, to tell the peer's gauge how it went. */
export class TimedAttempt implements Route {
  private readonly sentAt = clock.now();

  constructor(
    private readonly route: Route,
    private readonly gauge: Gauge,
  ) {}

  onReply(call: Call, reply: Reply): void {
    call.route = this.route;
    this.gauge.record(isRefusal(reply) ? FAILED : clock.now() - this.sentAt);
  }

  onAttemptFailed(call: Call, error: SocketyError): SocketyError | null {
    call.route = this.route;
    if (error.code !== 'CANCELLED') this.gauge.record(FAILED);
    return this.route.onAttemptFailed(call, error);
  }
}
