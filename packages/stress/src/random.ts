/** A seeded generator (mulberry32): the same seed gives the same choices. */
export class Random {
  constructor(private state: number) {}

  uint32(): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return (mixed ^ (mixed >>> 14)) >>> 0;
  }

  /** An integer from `min` to `max`, both included. */
  between(min: number, max: number): number {
    return min + (this.uint32() % (max - min + 1));
  }

  chance(probability: number): boolean {
    return this.uint32() < probability * 2 ** 32;
  }

  pick<const Item>(items: readonly Item[]): Item {
    return items[this.uint32() % items.length];
  }

  /** From `min` to `max` items. */
  list<Item>(min: number, max: number, make: (index: number) => Item): Item[] {
    return Array.from({ length: this.between(min, max) }, (_, index) => make(index));
  }

  /** Leaves out the last bytes of a length that is no multiple of four. */
  fill<View extends NodeJS.ArrayBufferView>(view: View): View {
    const words = new Uint32Array(view.buffer, view.byteOffset, view.byteLength >> 2);
    for (let i = 0; i < words.length; i++) words[i] = this.uint32();
    return view;
  }
}
