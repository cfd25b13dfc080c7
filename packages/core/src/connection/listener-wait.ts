import type { Inbox } from '../session/calls/inbox.js';
import type { Alarm, Clock, Sleeper } from '../session/ports.js';

/** How long a request waits, in milliseconds, before it is answered with NotImplemented. */
const REQUEST_WAIT = 1000;
/** This many one-way messages end the wait, or a client that never listens would hold its server back. */
export const MAX_UNHEARD = 1024;

interface Waiter {
  readonly inbox: Inbox;
  readonly clock: Clock;
  readonly limits: { readonly unreadTimeout: number };
  readonly drain: object | null;
}

/** Keeps a connection's first messages for a listener, which is often added after an `await`. */
export class ListenerWait implements Sleeper {
  private alarm: Alarm;
  private readonly until: number;

  constructor(
    private readonly session: Waiter,
    private readonly onOver: () => void,
  ) {
    this.until = session.clock.now() + session.limits.unreadTimeout;
    this.alarm = session.clock.setAlarm(this, REQUEST_WAIT);
  }

  cancel(): void {
    this.alarm.cancel(this);
  }

  onAlarm(): void {
    const { inbox, clock, drain } = this.session;
    const isUp = clock.now() >= this.until || inbox.length >= MAX_UNHEARD;
    if (drain !== null || isUp || inbox.calls.some((call) => call.expectsReply)) this.onOver();
    else this.alarm = clock.setAlarm(this, REQUEST_WAIT);
  }
}
