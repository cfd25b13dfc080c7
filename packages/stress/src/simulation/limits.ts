import type { Limits } from 'sockety';
import type { Random } from '../random.js';

const KiB = 1024;
/** The default follows the heap's limit, which differs between machines. */
const AMPLE_MEMORY = 1024 * 1024 * KiB;

/** What a run's limits have to suit. */
interface Setting {
  readonly base: boolean;
  readonly readsEagerly: boolean;
  readonly overload: boolean;
}

/** Limits that slow traffic down but fail none of it. With no reply timeout, a deadlock cannot hide behind one. */
export function safeLimits(random: Random, { base, readsEagerly, overload }: Setting): Partial<Limits> {
  const scarce = overload ? 0.6 : 0.25;
  const tight = (!base || readsEagerly) && random.chance(0.5);
  return {
    replyTimeout: Number.POSITIVE_INFINITY,
    closeTimeout: Number.POSITIVE_INFINITY,
    maxBufferedBytes: tight ? random.pick([32 * KiB, 256 * KiB]) : Number.POSITIVE_INFINITY,
    maxRunningHandlers: !readsEagerly && random.chance(scarce) ? random.between(1, 3) : 10_000,
    maxMemory: !base && random.chance(scarce) ? random.pick([16, 256, 2048]) * KiB : AMPLE_MEMORY,
  };
}

export function harshLimits(random: Random, setting: Setting): Partial<Limits> {
  const name = random.pick([
    'replyTimeout',
    'unreadTimeout',
    'closeTimeout',
    'maxPayloadSize',
    'maxFiles',
    'maxBufferedBytes',
  ]);
  // A base peer's reply can be stuck in a paused socket, behind messages that wait for the very handler that wants it.
  const lastResort = setting.base ? { replyTimeout: 60_000 } : {};
  return { ...safeLimits(random, setting), ...lastResort, [name]: random.pick([1, 2, 10, 50]) };
}
