import { misuse, type SocketyError, show } from '../errors.js';
import { detached } from '../platform.js';
import type { Address } from './address.js';
import { Listing, type ListingOwner } from './listing.js';
import { Lookup } from './lookup.js';
import type { Member, MemberContext } from './member.js';
import type { Prospect } from './prospect.js';

type AddressList = string | readonly string[];

/** One address, a list of them, or a function that is asked for the list again and again. */
export type PoolAddresses = AddressList | (() => AddressList | PromiseLike<AddressList>);

/** @internal */
export interface RosterOwner {
  /** There are other members than before. */
  onChange(removed: readonly Member[]): void;
  /** A name that has never had a record has none now either. */
  onUnresolved(name: Prospect, error: SocketyError, retryIn: number): void;
  /** The function that gives the addresses gave none. `fault` is set the first time in a row that it threw or gave a bad one. */
  onUnlisted(source: Prospect, fault: SocketyError | null): void;
}

type Entry = readonly [text: string, address: Address];

/** A lost peer may have moved or gone, so the lists are read again before its next attempt, or after this at most. */
const MAX_STALE = 1000;

/** @internal Keeps a member for each peer that a pool's addresses stand for, as they change. */
export class Roster implements ListingOwner {
  members: readonly Member[] = [];
  /** The members, and the lookups that have yet to find any. It is never empty. */
  prospects: readonly Prospect[] = [];
  private listings = new Map<string, Listing>();
  private readonly source: Lookup<Entry> | readonly Entry[];
  private retries = true;

  constructor(
    addresses: PoolAddresses,
    private readonly owner: RosterOwner,
    private readonly context: MemberContext,
  ) {
    if (typeof addresses !== 'function') {
      this.source = this.parse(addresses);
      if (this.source.length === 0) throw misuse('createPool() takes one address or more');
      return;
    }
    const source: Lookup<Entry> = new Lookup(
      'the function that gives the addresses',
      {
        // Not before the pool exists, which the function may refer to.
        find: async () => this.parse(await Promise.resolve().then(() => addresses())),
        onFound: (entries) => this.follow(entries),
        onFailed: (error) => owner.onUnlisted(source, source.failures === 1 && 'cause' in error ? error : null),
      },
      context.settings,
    );
    this.source = source;
  }

  get addresses(): Address[] {
    return Array.from(this.listings.values(), ({ address }) => address);
  }

  start(): void {
    const { source } = this;
    if (source instanceof Lookup) {
      this.prospects = [source];
      void detached(() => source.ask());
    } else detached(() => this.follow(source));
  }

  onLost(member: Member, retryIn: number): void {
    const delay = Math.min(retryIn, MAX_STALE);
    member.lookup?.askWithin(delay);
    if (this.source instanceof Lookup) this.source.askWithin(delay);
  }

  /** Lets the attempts under way go on, with the first attempt at whatever they find, and makes no other. */
  stopRetrying(): void {
    this.retries = false;
    for (const each of [...this.lookups, ...this.members]) each.stopRetrying();
  }

  stop(): void {
    for (const each of [...this.lookups, ...this.members]) each.stop();
  }

  onMembersChanged(added: readonly Member[], removed: readonly Member[]): void {
    this.members = [...this.listings.values()].flatMap(({ members }) => members);
    this.prospects = [...this.members, ...this.lookups.filter(({ answered }) => !answered)];
    for (const member of added) void member.dial();
    if (!this.retries) this.stopRetrying();
    this.owner.onChange(removed);
  }

  onUnresolved(name: Prospect, error: SocketyError, retryIn: number): void {
    this.owner.onUnresolved(name, error, retryIn);
  }

  private get lookups(): (Lookup<string> | Lookup<Entry>)[] {
    const names = [...this.listings.values()].flatMap(({ lookup }) => lookup ?? []);
    return this.source instanceof Lookup ? [this.source, ...names] : names;
  }

  private parse(given: AddressList): Entry[] {
    const list = typeof given === 'string' ? [given] : given;
    if (!Array.isArray(list)) throw misuse(`A pool takes one address or more, not ${show(given)}`);
    return list.map((text) => [text, this.context.dialler.parse(text)]);
  }

  private follow(entries: readonly Entry[]): void {
    const before = this.listings;
    const copies = new Map<string, number>();
    const added: Listing[] = [];
    this.listings = new Map();
    for (const [text, address] of entries) {
      // An address that is listed twice gets two connections, as for two workers behind one port.
      const place = JSON.stringify(address);
      copies.set(place, (copies.get(place) ?? 0) + 1);
      const key = `${place} ${copies.get(place)}`;
      const listing = before.get(key) ?? new Listing(text, address, this, this.context);
      if (!before.delete(key)) added.push(listing);
      this.listings.set(key, listing);
    }
    for (const { lookup } of before.values()) lookup?.stop();
    for (const { lookup } of added) void lookup?.ask();
    const membersOf = (listings: Iterable<Listing>): Member[] => [...listings].flatMap(({ members }) => members);
    this.onMembersChanged(membersOf(added), membersOf(before.values()));
  }
}
