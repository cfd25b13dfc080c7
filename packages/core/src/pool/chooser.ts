import type { Connection } from '../connection/connection.js';
import { RECORD_WEIGHT } from '../session/load/memory.js';
import type { Member } from './member.js';

/** This many bytes waiting to leave weigh as much as one unanswered request. */
const BYTES_PER_REQUEST = 64 * 1024;
/** More than any load, so an unhealthy peer is taken only if all are. */
const UNHEALTHY = 2 ** 52;
/** A slow peer is tried again after this many rounds of the pool, which is how it can show that it has recovered. */
const RETRIAL_ROUNDS = 20;
/** In a large pool, the best of this many is as good as the best of all. */
const ENOUGH_COMPARED = 8;
/** A peer with this many unanswered calls has about one in this many timed. */
const SAMPLE = 8;

/** @internal Finds the member whose peer should answer soonest: by its load, and by how slow it has been. */
export class Chooser {
  private turn = 0;
  private choices = 0;
  /** The usual time of the quickest peer. It is found once a round, so that a choice costs the same in any pool. */
  private quickest = Number.POSITIVE_INFINITY;

  constructor(private readonly roster: { readonly members: readonly Member[] }) {}

  /** `tried` is taken only if there is no other. The search starts after the last choice, so equals take turns. */
  choose(tried: Connection | null): Member | null {
    const { members } = this.roster;
    if (members.length === 1) return members[0].connection?.state === 'open' ? members[0] : null;
    if (++this.choices % members.length === 0) this.quickest = quickestOf(members);
    const retryBefore = this.choices - RETRIAL_ROUNDS * members.length;
    let best: Member | null = null;
    let least = Number.POSITIVE_INFINITY;
    let compared = 0;
    for (let left = members.length, index = this.turn; left > 0 && least > 1 && compared < ENOUGH_COMPARED; left--) {
      if (++index >= members.length) index = 0;
      const member = members[index];
      const { connection, gauge, health } = member;
      if (connection?.state !== 'open') continue;
      const handicap = gauge.triedAt < retryBefore ? 1 : gauge.handicap(this.quickest);
      const load = loadOf(connection) - (health?.asking ? 1 : 0);
      const penalty = connection === tried ? 2 * UNHEALTHY : health?.healthy === false ? UNHEALTHY : 0;
      const cost = (load + 1) * handicap + penalty;
      if (handicap === 1 && penalty === 0) compared++;
      if (cost >= least) continue;
      best = member;
      least = cost;
      this.turn = index;
    }
    return best;
  }

  /** Whether to time the call that the member is about to get. Of a busy peer's calls, a sample says as much as all. */
  beginTrial({ connection, gauge }: Member): boolean {
    const { length } = this.roster.members;
    // A lone peer is compared with no other.
    if (length === 1) return false;
    const busy = (connection as Connection).session.clientCalls.unanswered >= SAMPLE;
    if (busy && this.choices - gauge.triedAt < SAMPLE * length) return false;
    gauge.triedAt = this.choices;
    return true;
  }
}

/** A stream counts only while it has bytes to send, and a subscription not at all. */
function loadOf({ session, queuedBytes }: Connection): number {
  const { unanswered } = session.clientCalls;
  if (queuedBytes < BYTES_PER_REQUEST) return unanswered;
  const records = (session.sendQueue.scheduler?.senders.size ?? 0) * RECORD_WEIGHT;
  return unanswered + Math.floor(Math.max(queuedBytes - records, 0) / BYTES_PER_REQUEST);
}

function quickestOf(members: readonly Member[]): number {
  let quickest = Number.POSITIVE_INFINITY;
  for (const { connection, gauge, health } of members) {
    if (connection !== null && health?.healthy !== false) quickest = Math.min(quickest, gauge.usual);
  }
  return quickest;
}
