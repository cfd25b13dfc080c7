import timers from 'node:timers';
import { timerDelay } from '../support/timer.js';

// Taken now, as the clock's are, so that a test runner's fake timers do not stop them.
const { setTimeout, setInterval, clearTimeout } = timers;

/** Unlike the clock's alarms, it keeps the process alive. Returns the function that stops it. */
export function startTimer(work: () => void, delay: number): () => void {
  const timer = setTimeout(work, timerDelay(delay));
  return () => clearTimeout(timer);
}

/** Keeps the process alive, as an open socket does, until the returned function is called. */
export function holdProcess(): () => void {
  const timer = setInterval(() => {}, timerDelay(Number.POSITIVE_INFINITY));
  return () => clearTimeout(timer);
}
