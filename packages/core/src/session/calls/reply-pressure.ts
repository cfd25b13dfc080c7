import type { Limits } from '../../limits.js';
import type { Shares } from '../load/memory.js';
import { ASSURED } from '../load/quota.js';
import type { SendQueue } from '../send/send-queue.js';
import { waitsForReader } from './older-peers.js';

// A few large replies, however large, hold up nothing: their readers may be waiting for the very next one.
const FEW = 4;
/** The same, for a call whose action is not known to give large replies. */
const MANY = 64;
/** About the most that requests alone leave waiting for the socket. */
const REQUEST_BACKLOG = 8 * 1024 * 1024;

/** Whether the peer takes replies so much more slowly than it asks for them that its next call has to wait. */
export function repliesPileUp(
  sendQueue: SendQueue,
  { replies, memory }: Shares,
  limits: Limits,
  action: string,
): boolean {
  if (replies.held <= ASSURED) return false;
  const { output, heldReplies, peer } = sendQueue;
  const short = !replies.fits(0);
  if (
    !short &&
    (replies.held <= limits.maxBufferedBytes || !waitsForReader(peer, output.blocked || sendQueue.repliesWait))
  )
    return false;
  const most = short ? 0 : memory.expectedReply(action) > 0 ? FEW : MANY;
  if (heldReplies > most) sendQueue.scheduler?.announceBlocked();
  // A base peer may have paused its socket until we read, so a backlog of our own requests must not stop us.
  const ours = !peer.extended && sendQueue.messagesSent > 0 ? REQUEST_BACKLOG : 0;
  return (
    heldReplies > most || (output.blocked && output.backlog > Math.max(short ? ASSURED : limits.maxBufferedBytes, ours))
  );
}
