// The exchanges of the plain suite, sent through a pool.
import { createPool, Draft, type Pool } from 'sockety';
import { defineDriver, type Endpoint, type Listener } from '../driver.js';
import { authority } from '../network.js';
import type { Order } from '../workload.js';
import { createHandler, readReceipt, serve } from './sockety.js';

const code = Draft.for('code')();
const msgpack = Draft.for('msgpack').msgpack<Order>();

const common = {
  serve: (listener: Listener) => serve(listener, createHandler),
  async connect(endpoint: Endpoint): Promise<Pool> {
    const pool = createPool(authority(endpoint.address));
    await pool.ready();
    return pool;
  },
};

export const drafts = defineDriver<Pool>({
  ...common,
  operations: {
    code: (pool) => pool.send(code).response(),
    msgpack: (pool, data) => pool.send(msgpack({ data })).response().then(readReceipt),
  },
});

export const calls = defineDriver<Pool>({
  ...common,
  operations: { msgpack: (pool, order) => pool.call('msgpack', order) },
});
