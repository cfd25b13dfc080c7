import type { Clock } from '../ports.js';

/** Milliseconds of handlers, after which sockets and timers have their turn. */
const SLICE = 4;
/**
 * A handler that sends to many connections costs a write to each, however little it sends. So the slice grows by this
 * much for each such write, and the next handlers can share them.
 */
const PER_SHARED_WRITE = 0.025;
const MAX_SLICE = 30;
/** Handlers this quick, in milliseconds, cost less than reading the clock after each would. */
const QUICK = 0.02;
const MAX_UNTIMED = 8;
/** An async handler does its work after it has returned, so only so many begin before that work is timed. */
const FIRST_BATCH = 2;
const MAX_BATCH = 64;
/** The milliseconds of an async handler, of which a whole batch does not stall the loop for long. */
const QUICK_ASYNC = 0.25;
const MAX_REMEMBERED = 1024;
/** After this long with no handler, the next ones may be of another kind. */
const FORGET_AFTER = 100;

/** A connection's waiting messages. */
export interface Backlog {
  /** The milliseconds of handlers that it has had, on a scale that all share. */
  served: number;
  /** Starts handlers while the turn is open. Returns true if only the turn's end has stopped it. */
  takeTurn(): boolean;
}

/** Keeps the event loop turning however many handlers wait, and shares its time among the connections. */
export class Turns {
  /** Whether a handler may start now. */
  open = true;
  /** Those that wait, the least served last. */
  private readonly line: Backlog[] = [];
  private servedFloor = 0;
  /** The milliseconds of handlers since the loop last turned. */
  private spent = 0;
  private slice = SLICE;
  /** The writes since the last stretch ended, less one for each handler. */
  private sharedWrites = 0;
  private turnAwaited = false;
  // A stretch lasts from a handler's start until all the promises that follow from it have run.
  private inStretch = false;
  private lastStretch = 0;
  private stretchStart = 0;
  private timedAt = 0;
  private untimed = 0;
  private stride = 1;
  private unfinished = 0;
  /** The actions whose async handlers were quick. The others of this stretch, and how many of those may begin. */
  private readonly quick = new Set<string>();
  private readonly unknown: string[] = [];
  private batch = FIRST_BATCH;

  constructor(private readonly clock: Clock) {}

  beforeHandler(): void {
    if (!this.inStretch) this.beginStretch();
  }

  onWrite(): void {
    this.sharedWrites++;
  }

  afterHandler(action: string, finished: boolean): void {
    this.sharedWrites--;
    if (!finished) {
      if (!this.quick.has(action)) this.unknown.push(action);
      if (++this.unfinished >= MAX_BATCH || this.unknown.length >= this.batch) this.open = false;
    }
    if (++this.untimed < this.stride) return;
    const elapsed = this.measure();
    this.stride = elapsed < QUICK * this.stride ? Math.min(2 * this.stride, MAX_UNTIMED) : 1;
    if (this.spent >= this.slice) this.open = false;
  }

  /** A backlog that has been idle starts level with the least served, so a light client goes ahead of a flood. */
  wait(backlog: Backlog): void {
    const { line } = this;
    backlog.served = Math.max(backlog.served, this.servedFloor);
    let low = 0;
    for (let high = line.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (line[middle].served > backlog.served) low = middle + 1;
      else high = middle;
    }
    line.splice(low, 0, backlog);
  }

  private beginStretch(): void {
    const now = this.clock.now();
    if (now - this.timedAt > FORGET_AFTER) this.forget();
    this.inStretch = true;
    this.stretchStart = this.timedAt = now;
    this.clock.afterPromises(Turns.endStretch, this);
  }

  private forget(): void {
    this.stride = 1;
    this.batch = FIRST_BATCH;
    this.slice = SLICE;
    this.sharedWrites = 0;
    this.quick.clear();
  }

  private measure(): number {
    const now = this.clock.now();
    const elapsed = now - this.timedAt;
    this.spent += elapsed;
    this.timedAt = now;
    this.untimed = 0;
    return elapsed;
  }

  private static endStretch(turns: Turns): void {
    turns.measure();
    const length = turns.timedAt - turns.stretchStart;
    const wanted = Math.min(SLICE + PER_SHARED_WRITE * turns.sharedWrites, MAX_SLICE);
    turns.slice = Math.max(wanted, (turns.slice + SLICE) / 2);
    turns.sharedWrites = 0;
    if (length > turns.slice || turns.quick.size > MAX_REMEMBERED) turns.quick.clear();
    if (turns.unfinished > 0) turns.learn(length);
    turns.inStretch = false;
    turns.lastStretch = length;
    turns.open = turns.spent < turns.slice;
    // Asked for early, so that short stretches in different turns of the loop do not add up to a slice.
    if (turns.spent >= SLICE / 4 && !turns.turnAwaited) {
      turns.turnAwaited = true;
      turns.clock.afterIo(Turns.onLoopTurned, turns);
    }
    turns.serve();
  }

  /** Learns from how long a stretch with async handlers took. */
  private learn(length: number): void {
    const { quick, unknown, batch, slice } = this;
    if (length > slice) this.batch = Math.max(Math.floor((this.unfinished * slice) / length), 1);
    else if (length < slice / 2) {
      for (const action of unknown) if (length < QUICK_ASYNC * this.unfinished) quick.add(action);
      // Where names hold parameters, most are new, and nothing but the batch can grow.
      this.batch = unknown.length >= batch ? 2 * batch : Math.max(batch >> 1, FIRST_BATCH);
    }
    this.unfinished = unknown.length = 0;
  }

  private static onLoopTurned(turns: Turns): void {
    turns.turnAwaited = false;
    turns.spent = 0;
    turns.open = true;
    turns.serve();
  }

  private serve(): void {
    while (this.open && this.line.length > 0) {
      const backlog = this.line.pop() as Backlog;
      const began = this.clock.now();
      this.servedFloor = backlog.served;
      const hasMore = backlog.takeTurn();
      backlog.served += Math.max(this.clock.now() - began, this.unknown.length > 0 ? this.lastStretch : 0);
      if (hasMore) this.wait(backlog);
    }
  }
}
