import { type Place, Queue } from '../../support/queue.js';
import type { Clock } from '../ports.js';

/** A connection may hold this many times what is left free. So one alone gets three quarters, and many get equal shares. */
const GREED = 3;
/** Small claims get a little more, so that they still fit where large ones have taken all that they may. */
const SMALL_GREED = 4;
const SMALL_CLAIM = 16 * 1024;
/** A connection may hold this much whatever the others hold. */
export const ASSURED = 32 * 1024;

/** A wish for memory that can wait. */
export interface Claim {
  readonly size: number;
  /** The share has room for it now. It must take the memory at once, if it still wants it. */
  onRoom(): void;
}

/** Memory for one purpose, which connections share. */
export class Quota {
  used = 0;
  /** The shares that have a claim waiting, in the order of their turns. */
  private readonly waiting = new Set<Share>();
  /** The bytes given back since the claims were last looked at. */
  private freed = 0;
  private lookDue = false;

  constructor(
    readonly limit: number,
    private readonly clock: Clock,
  ) {}

  get contended(): boolean {
    return this.waiting.size > 0;
  }

  add(bytes: number): void {
    this.used += bytes;
    if (bytes >= 0 || this.waiting.size === 0) return;
    this.freed -= bytes;
    // With thousands waiting, a look after each small call would cost more than the call.
    if (this.freed >= Math.min(64 * this.waiting.size, this.used)) this.lookAgain();
  }

  setWaiting(share: Share, waiting: boolean): void {
    if (waiting) this.waiting.add(share);
    else this.waiting.delete(share);
  }

  lookAgain(): void {
    if (!this.lookDue) this.clock.atTickEnd(Quota.grant, this);
    this.lookDue = true;
  }

  /** One claim of each share at a turn. A share that was served goes to the back, where the loop meets it again. */
  private static grant(quota: Quota): void {
    quota.lookDue = false;
    quota.freed = 0;
    for (const share of quota.waiting) share.grantNext();
  }
}

/** What one connection holds of a quota. */
export class Share {
  held = 0;
  private claims: Queue<Claim> | null = null;

  constructor(readonly quota: Quota) {}

  /** The most that it may hold as things are now. */
  get allowance(): number {
    return GREED * (this.quota.limit - this.quota.used);
  }

  get waiting(): number {
    return this.claims?.length ?? 0;
  }

  fits(size: number): boolean {
    const { held, quota } = this;
    if (held + size <= ASSURED) return true;
    const free = quota.limit - quota.used;
    if (held + size <= (size <= SMALL_CLAIM ? SMALL_GREED : GREED) * free) return true;
    // Or what is larger than the whole quota could never have its turn.
    return held <= ASSURED && (2 * free >= quota.limit || quota.used <= ASSURED);
  }

  add(bytes: number): void {
    this.held += bytes;
    this.quota.add(bytes);
  }

  wait(claim: Claim): Place<Claim> {
    this.claims ??= new Queue();
    const place = this.claims.push(claim);
    this.quota.setWaiting(this, true);
    return place;
  }

  withdraw(place: Place<Claim>): void {
    place.queue.remove(place);
    if (this.waiting === 0) this.quota.setWaiting(this, false);
    // The claim behind it may be smaller.
    else this.quota.lookAgain();
  }

  grantNext(): void {
    const claim = this.claims?.peek();
    if (claim === undefined || !this.fits(claim.size)) return;
    this.claims?.shift();
    this.quota.setWaiting(this, false);
    if (this.waiting > 0) this.quota.setWaiting(this, true);
    claim.onRoom();
  }
}
