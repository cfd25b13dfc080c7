import { misuse } from '../errors.js';

type AnyEvents = Record<string, never[]>;
type Listener<Given> = Given extends unknown[] ? (...given: Given) => unknown : never;

/** A listener as it is kept. One for `once` wraps the program's own. */
type Kept = ((...given: unknown[]) => unknown) & { readonly listener?: unknown };

/** The part of Node's EventEmitter that connections and pools offer in a page. */
export class EventEmitter<Events = AnyEvents> {
  /** A list is replaced and never changed, so an event goes to those who listened when it began. */
  private readonly lists = new Map<PropertyKey, readonly Kept[]>();

  on<Name extends keyof Events>(event: Name, listener: Listener<Events[Name]>): this {
    return this.add(event, listener as Kept, false);
  }

  prependListener<Name extends keyof Events>(event: Name, listener: Listener<Events[Name]>): this {
    return this.add(event, listener as Kept, true);
  }

  once<Name extends keyof Events>(event: Name, listener: Listener<Events[Name]>): this {
    const wrapper = (...given: unknown[]): unknown =>
      this.remove(event, wrapper) ? (listener as Kept).apply(this, given) : undefined;
    return this.add(event, Object.assign(wrapper, { listener }), false);
  }

  off<Name extends keyof Events>(event: Name, listener: Listener<Events[Name]>): this {
    this.remove(event, listener);
    return this;
  }

  removeAllListeners(event?: keyof Events): this {
    if (event === undefined) this.lists.clear();
    else this.lists.delete(event);
    return this;
  }

  listenerCount(event: keyof Events): number {
    return this.rawListeners(event).length;
  }

  eventNames(): string[] {
    return [...this.lists.keys()] as string[];
  }

  /** @internal */
  rawListeners(event: PropertyKey): readonly Kept[] {
    return this.lists.get(event) ?? [];
  }

  private add(event: PropertyKey, kept: Kept, first: boolean): this {
    const listener = kept?.listener ?? kept;
    if (typeof listener !== 'function') throw misuse('A listener must be a function');
    for (const watcher of this.rawListeners('newListener')) watcher.call(this, event, listener);
    const others = this.rawListeners(event);
    this.lists.set(event, first ? [kept, ...others] : [...others, kept]);
    return this;
  }

  private remove(event: PropertyKey, listener: unknown): boolean {
    const list = this.rawListeners(event);
    const index = list.findLastIndex((kept) => kept === listener || kept.listener === listener);
    const rest = list.filter((_, i) => i !== index);
    if (rest.length > 0) this.lists.set(event, rest);
    else this.lists.delete(event);
    return index >= 0;
  }
}
