// All that a session asks of the world. Each method names the session's method that answers it.

/** The socket, or whatever else carries the bytes. */
export interface Link {
  /** Where the peer is, for error messages. */
  readonly address: string;
  /** Returns true if the system took every byte at once. If not, `drained()` follows. */
  write(buffers: Uint8Array[]): boolean;
  /** Stops or resumes `receive()`. */
  setPaused(paused: boolean): void;
  /** Ends this direction, and closes when the peer ends its own or after `linger` milliseconds. */
  end(linger: number): void;
  destroy(): void;
  /** Keeps the process from exiting, as it does at first, or lets it. */
  holdProcess?(held: boolean): void;
}

export interface Sleeper {
  onAlarm(): void;
}

export interface Alarm {
  cancel(sleeper: Sleeper): void;
}

/** Time, and the event loop. Work is a function and its argument, so that asking for it costs no closure. */
export interface Clock {
  /** Milliseconds that never go back. */
  now(): number;
  /** Milliseconds since 1970. Unlike `now()`, they also pass while the machine sleeps. */
  wallTime(): number;
  /** Runs `work` once the code that is running now has returned. */
  atTickEnd<Subject>(work: (subject: Subject) => void, subject: Subject): void;
  /** Runs `work` once every promise that can go on without I/O has done so. */
  afterPromises<Subject>(work: (subject: Subject) => void, subject: Subject): void;
  /** Runs `work` once sockets and timers have had a turn. */
  afterIo<Subject>(work: (subject: Subject) => void, subject: Subject): void;
  /** An alarm does not keep the process alive. */
  setAlarm(sleeper: Sleeper, delay: number): Alarm;
}

/** What a session's parts use to be looked at again. */
export interface Wakeable {
  /** Asks for a sweep no later than `time`, by the clock's `now()`. */
  wakeBy(time: number): void;
}

export const NEVER = Number.POSITIVE_INFINITY;
