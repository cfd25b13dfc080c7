import { MessageHandler, type ServerOptions, Topics } from 'sockety';
import { vi } from 'vitest';
import { serve } from '../support/connections.js';

/** A server of topics, with the call `echo` beside them. */
export async function publisher(options?: ServerOptions, handler = new MessageHandler()) {
  const topics = new Topics();
  handler.topics(topics).rpc('echo', (input) => input);
  return { topics, handler, ...(await serve(handler, options)) };
}

export async function take<Value>(events: AsyncIterator<Value>, count: number) {
  const values: Value[] = [];
  while (values.length < count) {
    const { done, value } = await events.next();
    if (done) break;
    values.push(value);
  }
  return values;
}

export const until = (test: () => boolean) => vi.waitUntil(test, { timeout: 10_000, interval: 5 });
