import { randomFillSync } from 'node:crypto';
import type { Uuid } from '../protocol.js';

export interface Entry {
  readonly id: Uuid;
  /** Only its user could still make use of it, so the table need not keep it alive. */
  readonly idle: boolean;
  /** The table's own: the next in its bucket, and what stands for it there, if it is listed. */
  nextInBucket: Node | null;
  listedAs: Node | null;
}

type Node = Entry | Ghost;

/** Stands for an idle entry until it is used again or collected. */
class Ghost {
  nextInBucket: Node | null = null;
  readonly id: Uuid;
  readonly entry: WeakRef<Entry>;

  constructor(
    readonly table: IdTable<Entry>,
    entry: Entry,
  ) {
    this.id = entry.id;
    this.entry = new WeakRef(entry);
    collected.register(entry, this, this);
  }
}

const collected = new FinalizationRegistry<Ghost>((ghost) => ghost.table.unlink(ghost));

// Secret factors, so that a peer cannot choose ids that share a bucket.
const [A, B, C, D] = randomFillSync(new Int32Array(4)).map((factor) => factor | 1);

const NO_BUCKETS: (Node | null)[] = [null, null];
const FIRST_BUCKETS = 16;
/** A smaller table grows without first looking for idle entries. */
const WEAKEN_FROM = 1024;

/**
 * Finds exchanges by their whole id, with no allocation for an entry.
 * Those that nobody answers, or whose answer nobody asks for, end up held weakly, so they never pile up.
 */
export class IdTable<Item extends Entry> {
  private buckets = NO_BUCKETS;
  private size = 0;

  find(id: Uuid): Item | undefined {
    let node = this.buckets[this.bucketOf(id)];
    while (node !== null && !node.id.equals(id)) node = node.nextInBucket;
    return node === null ? undefined : this.resolve(node);
  }

  /** Lists an item, strongly. */
  add(item: Item): void {
    if (item.listedAs === item) return;
    if (item.listedAs !== null) this.remove(item);
    if (this.size >= this.buckets.length || this.buckets === NO_BUCKETS) this.makeRoom();
    this.link(item);
    item.listedAs = item;
  }

  remove(item: Item): void {
    if (item.listedAs !== null) this.delist(item, item.listedAs);
  }

  private delist(item: Item, node: Node): void {
    item.listedAs = null;
    this.unlink(node);
    if (node !== item) collected.unregister(node);
  }

  weaken(item: Item): void {
    if (item.listedAs !== item) return;
    this.unlink(item);
    item.listedAs = new Ghost(this, item);
    this.link(item.listedAs);
  }

  /** Weakens what is idle, and gives back the buckets of an empty table. */
  tidy(): void {
    for (const node of this.nodes()) if (!(node instanceof Ghost) && node.idle) this.weaken(node as Item);
    if (this.size === 0) this.buckets = NO_BUCKETS;
  }

  items(): Item[] {
    return this.nodes().flatMap((node) => this.resolve(node) ?? []);
  }

  some(test: (item: Item) => boolean): boolean {
    for (const first of this.buckets) {
      for (let node = first; node !== null; node = node.nextInBucket) {
        const item = this.resolve(node);
        if (item !== undefined && test(item)) return true;
      }
    }
    return false;
  }

  unlink(node: Node): void {
    const bucket = this.bucketOf(node.id);
    let previous = this.buckets[bucket];
    if (previous === node) this.buckets[bucket] = node.nextInBucket;
    else {
      while (previous !== null && previous.nextInBucket !== node) previous = previous.nextInBucket;
      if (previous === null) return;
      previous.nextInBucket = node.nextInBucket;
    }
    node.nextInBucket = null;
    this.size--;
  }

  private link(node: Node): void {
    const bucket = this.bucketOf(node.id);
    node.nextInBucket = this.buckets[bucket];
    this.buckets[bucket] = node;
    this.size++;
  }

  private resolve(node: Node): Item | undefined {
    return (node instanceof Ghost ? node.entry.deref() : node) as Item | undefined;
  }

  private bucketOf({ a, b, c, d }: Uuid): number {
    const hash = (Math.imul(a, A) + Math.imul(b, B) + Math.imul(c, C) + Math.imul(d, D)) | 0;
    return hash >>> (Math.clz32(this.buckets.length) + 1);
  }

  private nodes(): Node[] {
    const nodes: Node[] = [];
    for (const first of this.buckets) for (let node = first; node !== null; node = node.nextInBucket) nodes.push(node);
    return nodes;
  }

  private makeRoom(): void {
    if (this.size >= WEAKEN_FROM) this.tidy();
    const nodes = this.nodes();
    this.buckets = new Array(Math.max(FIRST_BUCKETS, 2 * this.buckets.length)).fill(null);
    this.size = 0;
    for (const node of nodes) this.link(node);
  }
}
