/** An item's place in a queue, by which it can leave early. */
export interface Place<Item> {
  readonly item: Item;
  readonly queue: Queue<Item>;
  previous: Place<Item> | null;
  next: Place<Item> | null;
}

/**
 * First in, first out, with every operation in constant time. Unlike a busy Map or Set, whose outgrown tables
 * keep their items alive until a full collection, it lets go of an item at once.
 */
export class Queue<Item> {
  length = 0;
  private front: Place<Item> | null = null;
  private back: Place<Item> | null = null;

  peek(): Item | undefined {
    return this.front?.item;
  }

  push(item: Item): Place<Item> {
    const place: Place<Item> = { item, queue: this, previous: this.back, next: null };
    if (this.back === null) this.front = place;
    else this.back.next = place;
    this.back = place;
    this.length++;
    return place;
  }

  shift(): Item | undefined {
    const { front } = this;
    if (front !== null) this.remove(front);
    return front?.item;
  }

  remove(place: Place<Item>): void {
    if (place.previous === null) this.front = place.next;
    else place.previous.next = place.next;
    if (place.next === null) this.back = place.previous;
    else place.next.previous = place.previous;
    // A dead place that had grown old would otherwise keep its young neighbours alive.
    place.previous = place.next = null;
    this.length--;
  }

  *[Symbol.iterator](): Iterator<Item> {
    for (let place = this.front; place !== null; place = place.next) yield place.item;
  }

  /** Empties the queue. */
  takeAll(): Item[] {
    const items: Item[] = [];
    while (this.length > 0) items.push(this.shift() as Item);
    return items;
  }
}
