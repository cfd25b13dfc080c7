import type { Connection } from '../connection/connection.js';
import type { SocketyError } from '../errors.js';
import type { EventEmitter } from '../platform.js';

/** What a subscription needs of a pool. */
export interface Fleet {
  readonly state: Connection['state'];
  readonly connections: readonly Connection[];
  /** @internal */
  readonly lockout: SocketyError | null;
  ready(): Promise<void>;
  /** @internal */
  setSubscribed(subscribed: boolean): void;
}

/** @internal Hears that the connections of a pool, or the state of a pool or a connection, have changed. */
export interface Follower {
  onSenderChange(): void;
}

// However many subscriptions a sender has, they share one listener for each of its events.
const followers = new WeakMap<object, Set<Follower>>();

/** @internal */
export function follow(sender: Connection | Fleet, follower: Follower): void {
  let all = followers.get(sender);
  if (all === undefined) {
    const created = new Set<Follower>();
    const tell = (): void => {
      for (const each of created) each.onSenderChange();
    };
    for (const event of 'connections' in sender ? ['up', 'down', 'state'] : ['draining', 'close'])
      (sender as unknown as EventEmitter).on(event, tell);
    followers.set(sender, created);
    all = created;
  }
  all.add(follower);
  if ('connections' in sender) sender.setSubscribed(true);
}

/** @internal */
export function unfollow(sender: Connection | Fleet, follower: Follower): void {
  const all = followers.get(sender);
  all?.delete(follower);
  if ('connections' in sender && all?.size === 0) sender.setSubscribed(false);
}

/** @internal */
export function afterClose(connection: Connection, work: () => void): void {
  const follower: Follower = { onSenderChange: () => connection.state === 'closed' && work() };
  follow(connection, follower);
}
