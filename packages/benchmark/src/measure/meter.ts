import { performance } from 'node:perf_hooks';
import { type Buckets, Histogram } from './histogram.js';

/** The gap between timed calls grows by one for every so many calls, so slow suites have most calls timed. */
const CALLS_PER_STRIDE = 4096;
/** A prime, so that the timed calls do not keep falling on the same lanes. */
const MAX_STRIDE = 61;
const UNTIMED = 0;

/** Figures that only one scenario has, by the title of their column. */
export type Notes = Record<string, number>;

export interface Tally {
  seconds: number;
  succeeded: number;
  failed: number;
  firstError?: string;
  backgroundBytes: number;
  notes: Notes;
  histogram: Buckets;
}

/**
 * Counts every call of one run, and times a sample of them: at millions of calls a second, reading the
 * clock for each would cost as much as the call. Each sample is weighted by the calls it stands for.
 */
export class Meter {
  /** Turned off by a timed call, not by a timer, which a loop of resolved promises would starve. */
  running = true;
  /** Bytes that a scenario moved beside the calls it measures. */
  backgroundBytes = 0;
  readonly notes: Notes = {};

  private readonly histogram = new Histogram();
  private startedAt = performance.now();
  private succeeded = 0;
  private failed = 0;
  private firstError: string | undefined;
  private stride = 1;
  private untilTimed = 1;

  constructor(readonly duration: number) {}

  /** Leaves the time so far out of the run. */
  restartClock(): void {
    this.startedAt = performance.now();
  }

  /** Marks the start of a call. The result goes to `succeed`. */
  begin(): number {
    if (--this.untilTimed > 0) return UNTIMED;
    this.stride = Math.min(MAX_STRIDE, 1 + Math.floor(this.succeeded / CALLS_PER_STRIDE));
    this.untilTimed = this.stride;
    return performance.now();
  }

  succeed(began = UNTIMED): void {
    this.succeeded++;
    if (began !== UNTIMED) this.histogram.record(this.readClock() - began, this.stride);
  }

  /** Counts a success that a load generator timed itself. */
  record(latency: number): void {
    this.succeeded++;
    this.histogram.record(latency, 1);
    this.readClock();
  }

  fail(error: unknown, calls = 1): void {
    this.failed += calls;
    this.firstError ??= String(error);
    this.readClock();
  }

  /** Turns calls already counted as successes into failures. */
  retract(calls: number, reason: string): void {
    const retracted = Math.min(calls, this.succeeded);
    this.succeeded -= retracted;
    this.fail(reason, retracted);
  }

  finish(): Tally {
    const { succeeded, failed, firstError, backgroundBytes, notes } = this;
    const seconds = (performance.now() - this.startedAt) / 1000;
    return { seconds, succeeded, failed, firstError, backgroundBytes, notes, histogram: this.histogram.buckets() };
  }

  private readClock(): number {
    const now = performance.now();
    if (now - this.startedAt >= this.duration) this.running = false;
    return now;
  }
}
