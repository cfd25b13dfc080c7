import { Uuid } from '@sockety/protocol-spec';

export interface Entry<Item> {
  readonly id: Uuid;
  /** The table's own: the next in its bucket, or undefined if it is not listed. */
  nextInBucket: Item | null | undefined;
}

// Secret factors, so that a peer cannot choose ids that share a bucket.
const secret = Uuid.random();
const [A, B, C, D] = [secret.a | 1, secret.b | 1, secret.c | 1, secret.d | 1];

const NO_BUCKETS: null[] = [null, null];
const FIRST_BUCKETS = 16;

/** Finds calls by their whole id, with no allocation for an entry. */
export class IdTable<Item extends Entry<Item>> {
  size = 0;
  private buckets: (Item | null)[] = NO_BUCKETS;

  find(id: Uuid): Item | null {
    let item = this.buckets[this.bucketOf(id)];
    while (item !== null && !item.id.equals(id)) item = item.nextInBucket as Item | null;
    return item;
  }

  add(item: Item): void {
    if (item.nextInBucket !== undefined) return;
    if (this.size >= this.buckets.length || this.buckets === NO_BUCKETS) this.grow();
    this.link(item);
    this.size++;
  }

  remove(item: Item): void {
    const next = item.nextInBucket;
    if (next === undefined) return;
    const bucket = this.bucketOf(item.id);
    let previous = this.buckets[bucket] as Item;
    if (previous === item) this.buckets[bucket] = next;
    else {
      while (previous.nextInBucket !== item) previous = previous.nextInBucket as Item;
      previous.nextInBucket = next;
    }
    item.nextInBucket = undefined;
    this.size--;
  }

  /** Gives back the buckets of an empty table. */
  trim(): void {
    if (this.size === 0) this.buckets = NO_BUCKETS;
  }

  items(): Item[] {
    const items: Item[] = [];
    this.some((item) => items.push(item) < 0);
    return items;
  }

  some(test: (item: Item) => boolean): boolean {
    if (this.size === 0) return false;
    for (const first of this.buckets) {
      for (let item = first; item !== null; item = item.nextInBucket as Item | null) if (test(item)) return true;
    }
    return false;
  }

  private link(item: Item): void {
    const bucket = this.bucketOf(item.id);
    item.nextInBucket = this.buckets[bucket];
    this.buckets[bucket] = item;
  }

  private bucketOf({ a, b, c, d }: Uuid): number {
    const hash = (Math.imul(a, A) + Math.imul(b, B) + Math.imul(c, C) + Math.imul(d, D)) | 0;
    return hash >>> (Math.clz32(this.buckets.length) + 1);
  }

  private grow(): void {
    const items = this.items();
    this.buckets = new Array(Math.max(FIRST_BUCKETS, 2 * this.buckets.length)).fill(null);
    for (const item of items) this.link(item);
  }
}
