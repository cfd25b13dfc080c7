/** The longest delay that Node's timers take. A longer one would fire at once. */
export const MAX_DELAY = 2 ** 31 - 1;

/** A timeout, which may be past or `Infinity`, as a delay for a timer. */
export function timerDelay(timeout: number): number {
  return Math.min(Math.max(timeout, 0), MAX_DELAY);
}
