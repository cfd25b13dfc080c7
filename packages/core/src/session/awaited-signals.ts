import { getEventListeners } from 'node:events';
import type { Exchange } from './exchange.js';

/** What a message with a signal and a listener is taken to cost beside its payload, in bytes. */
const SIGNAL_WEIGHT = 4096;

const weigh = ({ head }: Exchange): number => SIGNAL_WEIGHT + head.payloadSize;

/**
 * Keeps alive the requests that a program may hold by nothing but a listener on their signal, so that it still hears
 * of their end. A caller need not say when it is done, so past `limit` bytes the oldest are left to the collector.
 */
export class AwaitedSignals {
  private readonly kept = new Set<Exchange>();
  private weight = 0;

  constructor(private readonly limit: number) {}

  keep(exchange: Exchange, signal: AbortSignal): void {
    if (this.kept.has(exchange) || getEventListeners(signal, 'abort').length === 0) return;
    exchange.compact();
    this.kept.add(exchange);
    this.weight += weigh(exchange);
    for (const oldest of this.kept) {
      if (this.weight <= this.limit || oldest === exchange) break;
      this.drop(oldest);
    }
  }

  drop(exchange: Exchange): void {
    if (this.kept.delete(exchange)) this.weight -= weigh(exchange);
  }
}
