import type { Connection } from '../connection/connection.js';
import type { Outgoing } from '../connection/outgoing.js';
import type { MetadataOptions } from '../connection/send-options.js';
import { quote, SocketyError } from '../errors.js';
import { clock } from '../platform.js';
import type { Alarm } from '../session/ports.js';
import { type AbortWatcher, unwatchAbort, watchAbort } from '../support/abort-watch.js';
import { harmless } from '../support/deferred.js';
import { Latch } from '../support/latch.js';
import type { Gap } from './event-queue.js';
import { EventReader } from './event-reader.js';
import { Feed, type FeedOwner } from './feed.js';
import { afterClose, type Fleet, type Follower, follow, unfollow } from './fleet.js';

/** Failures that say nothing of the subscription itself. A relay gives the last two for its upstream. */
const LOSSES: readonly string[] = [
  'CONNECTION_CLOSED',
  'CONNECTION_FAILED',
  'PROTOCOL_ERROR',
  'UNAVAILABLE',
  'TIMEOUT',
];
/** Milliseconds before a pool subscribes again on a connection that is still open. */
const RETRY_DELAY = 250;

export interface Terms {
  readonly name: string;
  readonly request: Outgoing;
  readonly options: MetadataOptions;
  readonly maxQueuedBytes: number;
  readonly signal: AbortSignal | undefined;
  readonly onGap: ((gap: Gap) => unknown) | undefined;
}

/** A subscription, on the subscriber's side: a feed on each connection of its sender, and the gaps between them. */
abstract class Listener<From extends Connection | Fleet>
  extends EventReader
  implements FeedOwner, Follower, AbortWatcher
{
  protected readonly feeds = new Map<Connection, Feed>();
  protected readonly live = new Latch<SocketyError>();

  constructor(
    protected readonly sender: From,
    private readonly terms: Terms,
  ) {
    super(terms.name, terms.maxQueuedBytes, terms.onGap);
  }

  abstract onSenderChange(): void;
  abstract onLive(feed: Feed, quietFor: number): void;
  abstract onEnd(feed: Feed, error: SocketyError): void;

  start(): this {
    const { signal } = this.terms;
    follow(this.sender, this);
    if (signal !== undefined) watchAbort(signal, this);
    if (signal?.aborted) this.onAbort(signal.reason);
    else this.begin();
    return this;
  }

  ready(): Promise<void> {
    return this.live.promise;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.return();
  }

  onAbort(cause: unknown): void {
    this.abort(new SocketyError('CANCELLED', 'The subscription was cancelled by its signal', { cause }));
  }

  protected abstract begin(): void;

  protected listenOn(connection: Connection): void {
    const feed = new Feed(this.terms.request, this.terms.options, this);
    this.feeds.set(connection, feed);
    if (feed.begin()) feed.sendOn(connection);
  }

  protected onStop(error: SocketyError | null): void {
    const { signal, name } = this.terms;
    unfollow(this.sender, this);
    if (signal !== undefined) unwatchAbort(signal, this);
    for (const feed of this.feeds.values()) feed.stop();
    this.feeds.clear();
    if (!this.live.settled)
      this.live.settle(
        error ?? new SocketyError('CANCELLED', `The subscription to ${quote(name)} ended before it was live`),
      );
  }
}

/** It lasts as long as its connection does. */
export class ConnectionListener extends Listener<Connection> {
  onSenderChange(): void {
    if (this.sender.session.drain?.ours) this.end(null);
  }

  onLive(): void {
    this.live.settle(null);
  }

  onEnd(feed: Feed, error: SocketyError): void {
    if (feed.live && LOSSES.includes(error.code)) this.addGap({ reason: 'disconnected', error });
    this.end(error);
  }

  protected begin(): void {
    this.listenOn(this.sender);
  }
}

/** It listens to every peer of a pool, for as long as the pool lasts. */
export class PoolListener extends Listener<Fleet> {
  /** When it went live, by the clock's `now()`. What a server published before that is no loss. */
  private since: number | null = null;
  private retry: Alarm | null = null;

  override ready(): Promise<void> {
    // While no peer is up, only the pool knows why.
    return this.live.settled
      ? super.ready()
      : harmless(Promise.race([super.ready(), this.sender.ready().then(() => super.ready())]));
  }

  onSenderChange(): void {
    const { state, lockout, connections } = this.sender;
    if (state === 'draining' || state === 'closed') this.end(null);
    else if (lockout !== null) this.end(lockout);
    for (const connection of connections) if (!this.ended && !this.feeds.has(connection)) this.listenOn(connection);
  }

  onLive(_feed: Feed, quietFor: number): void {
    const now = clock.now();
    if (this.since !== null && now - quietFor > this.since) this.addGap({ reason: 'joined', error: undefined });
    this.noteIfLive();
  }

  onEnd(feed: Feed, error: SocketyError): void {
    const { connection } = feed;
    this.feeds.delete(connection);
    if (!LOSSES.includes(error.code)) this.end(error);
    else if (feed.live) this.onLoss(connection, error);
    if (this.ended) return;
    if (connection.state === 'open') this.retry ??= clock.setAlarm(this, RETRY_DELAY);
    this.noteIfLive();
  }

  onAlarm(): void {
    this.retry = null;
    this.onSenderChange();
  }

  protected begin(): void {
    if (this.sender.state === 'draining' || this.sender.state === 'closed')
      this.end(new SocketyError('CONNECTION_CLOSED', 'The pool is closed', { maybeHandled: false }));
    else this.onSenderChange();
  }

  protected override onStop(error: SocketyError | null): void {
    this.retry?.cancel(this);
    super.onStop(error);
  }

  /** The handlers of a server that drains may still publish, so its gap is over only once it has closed. */
  private onLoss(connection: Connection, error: SocketyError): void {
    const report = (): void => this.addGap({ reason: 'disconnected', error });
    const draining = error.code === 'CONNECTION_CLOSED' && connection.state !== 'closed';
    this.since ??= clock.now();
    if (draining && this.onGap !== undefined) afterClose(connection, report);
    else report();
  }

  private noteIfLive(): void {
    const feeds = [...this.feeds.values()];
    if (this.live.settled || feeds.length === 0 || !feeds.every((feed) => feed.live)) return;
    this.since ??= clock.now();
    this.live.settle(null);
  }
}
