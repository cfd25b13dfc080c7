import type { LookupFunction } from 'node:net';
import { isIP } from 'node:net';
import { createPool, type Pool, type PoolEvents, type PoolOptions } from 'sockety';
import { onTestFinished } from 'vitest';
import { HOST, serve } from '../support/connections.js';

export const tcp = (port: number) => `tcp://${HOST}:${port}`;

/** A pool that is quick to reconnect, destroyed after the test. */
export function pooled(addresses: (number | string)[] | (() => string[] | Promise<string[]>), options?: PoolOptions) {
  const pool = createPool(
    typeof addresses === 'function'
      ? addresses
      : addresses.map((address) => (typeof address === 'number' ? tcp(address) : address)),
    { reconnectDelay: 10, maxReconnectDelay: 40, ...options },
  );
  onTestFinished(() => pool.destroy());
  return pool;
}

/** Stands in for DNS. */
export const lookupOf =
  (records: () => string[] | Promise<string[]>): LookupFunction =>
  (_name, _options, done) =>
    void (async () => records())().then(
      (found) =>
        done(
          null,
          found.map((address) => ({ address, family: isIP(address) })),
        ),
      (error) => done(error, []),
    );

/** Unlike `events.once`, it adds no error listener. */
export function next<Name extends 'up' | 'down' | 'state'>(pool: Pool, name: Name) {
  return new Promise<PoolEvents[Name][0]>((resolve) => pool.once(name, resolve as never));
}

export async function allUp(pool: Pool, count: number) {
  while (pool.connections.length < count) await next(pool, 'up');
}

/** A server that refuses every client until `open()`. It keeps its port, which another test could otherwise take. */
export async function shut(listener?: Parameters<typeof serve>[0]) {
  let isOpen = false;
  const served = await serve(listener, { authenticate: () => isOpen });
  return {
    ...served,
    open() {
      isOpen = true;
    },
    shut() {
      isOpen = false;
      for (const client of served.server.clients) client.destroy();
    },
  };
}
