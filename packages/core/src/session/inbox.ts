import { AsyncResource } from 'node:async_hooks';
import { SocketyError } from '../errors.js';
import { detached } from '../support/detached.js';
import { Latch } from '../support/latch.js';
import { Queue } from '../support/queue.js';
import { AwaitedSignals } from './awaited-signals.js';
import type { Exchange } from './exchange.js';
import { IdTable } from './id-table.js';
import type { Session } from './session.js';
import { RECORD_WEIGHT } from './weight.js';

function weigh({ head, metadata }: Exchange): number {
  let weight = RECORD_WEIGHT + head.actionSize;
  for (const file of head.files) weight += RECORD_WEIGHT + file.name.length;
  for (const [key, value] of Object.entries(metadata ?? {})) weight += RECORD_WEIGHT + key.length + value.length;
  return weight;
}

/** Hands messages to the host in order, and holds them back while it has all the work that it may. */
export class Inbox {
  readonly exchanges = new IdTable<Exchange>();
  running = 0;
  delivered = 0;
  /** The memory that waiting messages take, less their parts. */
  weight = 0;
  private waiting: Queue<Exchange> | null = null;
  private delivering = false;
  private emptied: Latch<never> | null = null;
  private lazyAwaitedSignals: AwaitedSignals | null = null;

  constructor(private readonly session: Session) {}

  /** The message that has waited longest. */
  get next(): Exchange | undefined {
    return this.waiting?.peek();
  }

  get awaitedSignals(): AwaitedSignals {
    this.lazyAwaitedSignals ??= new AwaitedSignals(this.session.limits.maxBufferedBytes);
    return this.lazyAwaitedSignals;
  }

  get owesReplies(): boolean {
    return this.exchanges.some((exchange) => exchange.unanswered);
  }

  /** Settles once no message waits and no handler runs. */
  get whenEmpty(): Latch<never> {
    this.emptied ??= new Latch();
    const { emptied } = this;
    this.noteIfEmpty();
    return emptied;
  }

  offer(exchange: Exchange): void {
    this.session.flow.onMessageArrived();
    if (this.next === undefined && this.canDeliver()) this.deliver(exchange);
    else this.keep(exchange);
  }

  private keep(exchange: Exchange): void {
    this.waiting ??= new Queue();
    this.waiting.push(exchange);
    exchange.compact();
    this.weight += weigh(exchange);
    exchange.relist();
  }

  onHandlerDone(): void {
    this.running--;
    if (this.next !== undefined) this.resume();
    if (this.emptied !== null) this.noteIfEmpty();
    this.session.onWorkDone();
  }

  resume(): void {
    if (this.next !== undefined && !this.delivering && this.canDeliver()) this.deliverWaiting();
  }

  private deliverWaiting(): void {
    this.delivering = true;
    for (let exchange: Exchange | undefined = this.next; exchange && this.canDeliver(); exchange = this.next) {
      const next = exchange;
      this.waiting?.shift();
      this.weight -= weigh(next);
      if (next.deadline !== null) this.expireOne(next, performance.now());
      detached(() => this.deliver(next));
    }
    this.delivering = false;
    this.session.regulate();
    this.session.onWorkDone();
  }

  /** Cancels what is past its deadline, and returns the next deadline. */
  expire(now: number): number {
    let next = Number.POSITIVE_INFINITY;
    for (const exchange of this.exchanges.items()) next = Math.min(next, this.expireOne(exchange, now));
    return next;
  }

  /** One-way messages that arrived whole are still delivered: their sender has been told that they left. */
  close(error: SocketyError, orderly: boolean): void {
    const waiting = new Set(this.waiting?.takeAll());
    for (const exchange of waiting) {
      if (this.session.opened && !exchange.head.expectsReply && exchange.cancelled === null)
        this.waiting?.push(exchange);
      else {
        this.weight -= weigh(exchange);
        exchange.cancel(error);
      }
    }
    for (const exchange of this.exchanges.items()) {
      const outlives = !exchange.head.expectsReply && (waiting.has(exchange) || (orderly && !exchange.idle));
      if (!outlives) exchange.cancel(error);
    }
    this.resume();
    this.noteIfEmpty();
  }

  private expireOne(exchange: Exchange, now: number): number {
    if (exchange.deadline === null) return Number.POSITIVE_INFINITY;
    if (exchange.deadline > now) return exchange.deadline;
    exchange.cancel(new SocketyError('TIMEOUT', "The caller's deadline has passed"));
    return Number.POSITIVE_INFINITY;
  }

  private canDeliver(): boolean {
    const { session } = this;
    return (
      session.opened &&
      this.running < session.limits.maxRunningHandlers &&
      !this.congested &&
      this.session.host.isListening()
    );
  }

  /** The peer takes replies more slowly than it asks for them. */
  private get congested(): boolean {
    const { output, outbound, limits } = this.session;
    return (
      (output.blocked || outbound.repliesWait) && output.backlog + outbound.unsentReplyBytes > limits.maxBufferedBytes
    );
  }

  private deliver(exchange: Exchange): void {
    this.running++;
    this.delivered++;
    this.session.flow.onMessageDelivered();
    if (exchange.openParts > 0) exchange.touch();
    const { host } = this.session;
    // In a scope of its own, or a handler's `enterWith` would set the context of the messages after it.
    if (exchange.cancelled === null) new AsyncResource('sockety').runInAsyncScope(host.onMessage, host, exchange);
    exchange.release();
  }

  private noteIfEmpty(): void {
    if (this.running > 0 || this.next !== undefined) return;
    const { emptied } = this;
    this.emptied = null;
    emptied?.settle(null);
  }
}
