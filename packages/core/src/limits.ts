import { misuse, show } from './errors.js';
import { heapLimit } from './platform.js';

const MiB = 1024 * 1024;

/** The timeouts, in milliseconds, and the limits of one connection. `Infinity` turns one off. */
export interface Limits {
  /** To connect, shake hands and authenticate. 10 s allows for three lost SYNs. */
  readonly handshakeTimeout: number;
  /** For a first reply to a request with no `timeout`, from when it was sent whole. 60 s: no call waits for ever. */
  readonly replyTimeout: number;
  /** To find a dead peer. 30 s rides out long pauses; a base peer, which beats every 45 s, gets four times as long. */
  readonly deadPeerTimeout: number;
  /** Before the unread parts of an untouched message are discarded. 30 s: they hold a channel and memory. */
  readonly unreadTimeout: number;
  /** For work under way to finish after `close()`. 10 s ends before most supervisors kill a process. */
  readonly closeTimeout: number;
  /** Bytes of a payload that is collected in memory. 64 MiB: anything larger is better streamed. */
  readonly maxPayloadSize: number;
  /** Files in one message. 100,000: each takes memory as soon as it is declared. */
  readonly maxFiles: number;
  /** Bytes of head in one message. 16 MiB holds `maxFiles` long names. */
  readonly maxHeadSize: number;
  /** Unread bytes at which the peer is made to wait. 32 MiB fills a link with 50 ms of delay twice over. */
  readonly maxBufferedBytes: number;
  /** Bytes that all the connections of a server, or the one of a client, hold together. Half of the heap's limit. */
  readonly maxMemory: number;
  /** Handlers that run at once; later messages wait. 10,000; one that is sending a stream does not count. */
  readonly maxRunningHandlers: number;
  /** Packets a second that carry nothing, past which the connection closes. 10,000: real peers send a handful. */
  readonly maxNoiseRate: number;
}

export const DEFAULT_LIMITS: Limits = Object.freeze({
  handshakeTimeout: 10_000,
  replyTimeout: 60_000,
  deadPeerTimeout: 30_000,
  unreadTimeout: 30_000,
  closeTimeout: 10_000,
  maxPayloadSize: 64 * MiB,
  maxFiles: 100_000,
  maxHeadSize: 16 * MiB,
  maxBufferedBytes: 32 * MiB,
  maxMemory: Math.floor(heapLimit / 2),
  maxRunningHandlers: 10_000,
  maxNoiseRate: 10_000,
});

/**
 * @internal Handshakes that a server has under way, past which the oldest is dropped.
 * 4,096 takes the burst after a restart, yet silent clients cannot use up the descriptors.
 */
export const DEFAULT_MAX_HANDSHAKES = 4096;

const MAY_BE_ZERO: readonly string[] = ['closeTimeout', 'maxPayloadSize', 'maxFiles'];

/** @internal */
export function checkLimit(name: string, value: number): number {
  if (typeof value === 'number' && (value > 0 || (value === 0 && MAY_BE_ZERO.includes(name)))) return value;
  throw misuse(`The option ${name} must be a positive number or Infinity, not ${show(value)}`);
}

/** @internal */
export function resolveLimits(options: { readonly [Name in keyof Limits]?: number | undefined }): Limits {
  const limits = { ...DEFAULT_LIMITS };
  for (const name of Object.keys(limits) as (keyof Limits)[])
    limits[name] = checkLimit(name, options[name] ?? limits[name]);
  return limits;
}
