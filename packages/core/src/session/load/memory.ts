import { BYTE_BUDGET, MIN_BYTE_BUDGET } from '@sockety/protocol-spec';
import type { Clock } from '../ports.js';
import { Quota, Share } from './quota.js';

/** What the objects behind one waiting message, reply, file or metadata pair are taken to cost, in bytes. */
export const RECORD_WEIGHT = 256;
/** A reply of this size makes the later calls of its action count as large before they have run. */
const LARGE_REPLY = 64 * 1024;
const MAX_REMEMBERED = 256;

/**
 * The memory that the connections of one server, or the one of a client, may hold. Each purpose has a quota of its
 * own, so that what fills one never keeps another from draining.
 */
export class Memory {
  connections = 0;
  /** The one connection that is read however short memory is. */
  spared: Shares | null = null;
  /** Received, and waiting for a handler or a reader. */
  readonly unread: Quota;
  /** Credit that streams and files may still use. */
  readonly windows: Quota;
  /** The inputs of running handlers, and those that are being collected. */
  readonly inputs: Quota;
  /** Made, and not yet sent. */
  readonly replies: Quota;
  /** The responses to our own calls that are being collected. */
  readonly responses: Quota;
  private readonly replySizes = new Map<string, number>();

  constructor(limit: number, clock: Clock) {
    this.inputs = new Quota(limit / 2, clock);
    this.unread = new Quota(limit / 8, clock);
    this.windows = new Quota(limit / 8, clock);
    this.replies = new Quota(limit / 8, clock);
    this.responses = new Quota(limit / 8, clock);
  }

  /** The bytes that a new connection's peer may send unasked. The more connections, the less. */
  get firstBudget(): number {
    return Math.floor(Math.min(Math.max(this.unread.limit / this.connections / 2, MIN_BYTE_BUDGET), BYTE_BUDGET));
  }

  /** The size of an action's last reply, if that was large; else 0. */
  expectedReply(action: string): number {
    return this.replySizes.size === 0 ? 0 : (this.replySizes.get(action) ?? 0);
  }

  noteReply(action: string, size: number): void {
    const { replySizes } = this;
    if (size >= LARGE_REPLY) {
      if (replySizes.size >= MAX_REMEMBERED) replySizes.clear();
      replySizes.set(action, size);
    } else if (replySizes.size > 0) replySizes.delete(action);
  }
}

/** One connection's share of each quota. */
export class Shares {
  readonly unread: Share;
  readonly windows: Share;
  readonly inputs: Share;
  readonly replies: Share;
  readonly responses: Share;

  constructor(readonly memory: Memory) {
    this.unread = new Share(memory.unread);
    this.windows = new Share(memory.windows);
    this.inputs = new Share(memory.inputs);
    this.replies = new Share(memory.replies);
    this.responses = new Share(memory.responses);
  }

  /** The bytes that are in memory or set aside. */
  get held(): number {
    return this.unread.held + this.inputs.held + this.replies.held + this.responses.held;
  }
}
