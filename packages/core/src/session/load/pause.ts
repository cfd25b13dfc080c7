import type { Limits } from '../../limits.js';
import type { PeerTerms } from '../peer-terms.js';
import type { Shares } from './memory.js';

/** An extended peer keeps to its budgets, which only long heads can make weigh this much. */
const MAX_INBOX_WEIGHT = 64 * 1024 * 1024;
/** A connection with less than this unread is never paused for the sake of others. */
const ALWAYS_READ = 256 * 1024;
/** Past this many times the quota, memory matters more than the replies that a pause holds up. */
const EMERGENCY = 3;

export interface Backpressure {
  readonly peer: PeerTerms;
  readonly limits: Limits;
  readonly shares: Shares;
  readonly inbox: { readonly weight: number };
  readonly flow: { readonly held: number };
  readonly sendQueue: { readonly idle: boolean };
  readonly awaitedCalls: number;
}

/** A pause stalls everything, so it is a last resort: for a base peer, which knows no budget, or when memory is short. */
export function mustPause({ peer, limits, shares, inbox, flow, sendQueue, awaitedCalls }: Backpressure): boolean {
  const unread = inbox.weight + flow.held;
  if (peer.extended ? inbox.weight > MAX_INBOX_WEIGHT : unread > limits.maxBufferedBytes) return true;
  if (unread <= ALWAYS_READ || unread <= shares.unread.allowance) return false;
  const { used, limit } = shares.unread.quota;
  const isReading = shares.windows.held > 0 || shares.unread.held > unread;
  const needsSocket = isReading || awaitedCalls > 0 || !sendQueue.idle;
  return (!needsSocket || used > EMERGENCY * limit) && !isSpared(shares);
}

/** Connections that are all paused could never free what they hold, so one at a time goes on until it has. */
function isSpared(shares: Shares): boolean {
  const { memory } = shares;
  if (memory.spared === null || memory.spared.unread.held <= ALWAYS_READ) memory.spared = shares;
  return memory.spared === shares;
}
