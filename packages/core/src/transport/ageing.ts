import type { Connection } from '../connection/connection.js';
import { checkLimit } from '../limits.js';
import { clock } from '../platform.js';
import { NEVER } from '../session/ports.js';

/** Each age is up to this part longer or shorter, so that clients that came together do not return together. */
const JITTER = 0.1;
/** In milliseconds. A pool takes a much earlier close for a refusal, and backs off. */
const MIN_AGE = 100;

/** Returns what a server does with each new connection to keep it within `maxConnectionAge`. */
export function ageLimit(maxConnectionAge: number | undefined): (connection: Connection) => void {
  const age = Math.max(checkLimit('maxConnectionAge', maxConnectionAge ?? NEVER), MIN_AGE);
  return (connection) => {
    // A base peer cannot agree on the end, so a call of its could cross the close and be lost.
    if (age === NEVER || !connection.extended) return;
    const sleeper = { onAlarm: () => connection.session.retire() };
    const alarm = clock.setAlarm(sleeper, age * (1 + JITTER * (2 * Math.random() - 1)));
    connection.once('close', () => alarm.cancel(sleeper));
  };
}
