import type { SocketyError } from '../errors.js';
import { type Address, formatAddress } from './address.js';
import { Lookup } from './lookup.js';
import { Member, type MemberContext } from './member.js';
import type { Prospect } from './prospect.js';

/** @internal */
export interface ListingOwner {
  /** `removed` are no longer among the members. The new ones have not been dialled. */
  onMembersChanged(added: readonly Member[], removed: readonly Member[]): void;
  onUnresolved(name: Prospect, error: SocketyError, retryIn: number): void;
}

const isIPv6 = (record: string): boolean => record.includes(':');

/** @internal One address of a pool's list, and the peers that it stands for: one, or one for each record of its name. */
export class Listing {
  /** Null if the address has no name to resolve. */
  readonly lookup: Lookup<string> | null = null;
  private byRecord = new Map<string, Member>();
  private usesIPv6 = false;

  constructor(
    private readonly text: string,
    readonly address: Address,
    owner: ListingOwner,
    private readonly context: MemberContext,
  ) {
    const find = context.dialler.resolverOf?.(address) ?? null;
    if (find === null) {
      this.byRecord.set(text, new Member(text, { address, records: [] }, null, context));
      return;
    }
    const lookup: Lookup<string> = new Lookup(
      text,
      {
        find,
        onFound: (records) => owner.onMembersChanged(...this.follow(records)),
        onFailed: (error, retryIn) => lookup.answered || owner.onUnresolved(lookup, error, retryIn),
      },
      context.settings,
    );
    this.lookup = lookup;
  }

  get members(): Member[] {
    return [...this.byRecord.values()];
  }

  private follow(found: readonly string[]): [added: Member[], removed: Member[]] {
    const { address, byRecord: before } = this;
    const peers = this.peersAmong([...new Set(found)]);
    const added: Member[] = [];
    this.byRecord = new Map();
    for (const [host, records] of peers) {
      const target = { address, records };
      const label = peers.size === 1 ? this.text : formatAddress({ ...address, host } as Address);
      const member = before.get(host) ?? new Member(label, target, this.lookup, this.context);
      member.target = target;
      if (!before.delete(host)) added.push(member);
      this.byRecord.set(host, member);
    }
    return [added, [...before.values()]];
  }

  /**
   * Nothing says which IPv4 and IPv6 records belong to the same machine, unless there is just one of each. So the
   * peers are those of one family, and of the other when none of them can be reached.
   */
  private peersAmong(records: readonly string[]): Map<string, readonly string[]> {
    const ipv6 = records.filter(isIPv6);
    const ipv4 = records.filter((record) => !isIPv6(record));
    if (ipv4.length === 1 && ipv6.length === 1) return new Map([[(this.usesIPv6 ? ipv6 : ipv4)[0], records]]);
    const { members } = this;
    if (ipv4.length === 0 || ipv6.length === 0) this.usesIPv6 = ipv4.length === 0;
    else if (members.length > 0 && members.every((member) => member.unreachable)) this.usesIPv6 = !this.usesIPv6;
    return new Map((this.usesIPv6 ? ipv6 : ipv4).map((record) => [record, [record]]));
  }
}
