import type { Alarm, Clock, Sleeper } from '../session/ports.js';
import { Queue } from '../support/queue.js';
import { timerDelay } from '../support/timer.js';

// Taken now, since a test runner's fake timers replace them later, and the network does not wait for those.
const { setTimeout, clearTimeout, queueMicrotask } = globalThis;
const now = performance.now.bind(performance);

const tasks = new Queue<() => void>();
let channel: MessageChannel | null = null;

/** A message makes a task that, unlike a timer's, is not put off in a background tab. */
function inTask<Subject>(work: (subject: Subject) => void, subject: Subject): void {
  if (channel === null) {
    channel = new MessageChannel();
    channel.port1.onmessage = () => tasks.shift()?.();
  }
  tasks.push(() => work(subject));
  channel.port2.postMessage(null);
}

/** Ticks in one task that come at once. */
const PROMPT_TICKS = 16;
let ticks = 0;
const putOff: (() => void)[] = [];

function resumeTicks(): void {
  ticks = 0;
  for (const work of putOff.splice(0)) queueMicrotask(work);
}

/**
 * Unlike Node's tick, a microtask does not wait for the promises that follow it, so an async loop would send each item
 * in a message of its own. The ticks of such a loop are put off to the next task, and its output gathers.
 */
function atTickEnd<Subject>(work: (subject: Subject) => void, subject: Subject): void {
  if (ticks++ === 0) inTask(resumeTicks, undefined);
  if (ticks <= PROMPT_TICKS) queueMicrotask(() => work(subject));
  else putOff.push(() => work(subject));
}

const alarms = new Set<PageAlarm>();
/** No alarm is due before this. */
let nextDue = Number.POSITIVE_INFINITY;

class PageAlarm implements Alarm {
  readonly time: number;
  private readonly timer: number;

  constructor(
    private readonly sleeper: Sleeper,
    delay: number,
  ) {
    const wait = timerDelay(Math.ceil(Math.max(delay, 1)));
    this.time = now() + wait;
    // Chrome slows a timer that was set by a chain of others to once a minute. A task between them breaks the chain.
    this.timer = setTimeout(() => inTask(PageAlarm.ring, this), wait);
    alarms.add(this);
    nextDue = Math.min(nextDue, this.time);
  }

  static ring(alarm: PageAlarm): void {
    if (!alarms.has(alarm)) return;
    alarm.cancel();
    alarm.sleeper.onAlarm();
  }

  cancel(): void {
    clearTimeout(this.timer);
    alarms.delete(this);
  }
}

/** A background tab's timers are late, but its sockets are not, so they wake the clock. Returns whether any was late. */
export function ringLateAlarms(): boolean {
  const time = now();
  if (time < nextDue) return false;
  const late = [...alarms].filter((alarm) => alarm.time <= time);
  for (const alarm of late) PageAlarm.ring(alarm);
  nextDue = [...alarms].reduce((first, alarm) => Math.min(first, alarm.time), Number.POSITIVE_INFINITY);
  return late.length > 0;
}

export const clock: Clock = {
  now,
  wallTime: Date.now,
  atTickEnd,
  afterPromises: inTask,
  afterIo: inTask,
  setAlarm: (sleeper, delay) => new PageAlarm(sleeper, delay),
};
