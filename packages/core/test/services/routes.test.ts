import { createClient, createPool, defineService, MessageHandler, Method, RemoteError, type Sender } from 'sockety';
import { describe, expect, onTestFinished, test } from 'vitest';
import { baseLink } from '../support/base-link.js';
import { dial, HOST, pair, serve } from '../support/connections.js';
import { drain, eventually, gather } from '../support/items.js';

const Numbers = defineService('numbers', {
  upTo: Method.serverStream<number, number>(),
  count: Method.clientStream<number, number>(),
  echo: Method.duplex<number, number>(),
});

const MANY = Array.from({ length: 50_000 }, (_, i) => i);

function pooled(port: number) {
  const pool = createPool([`tcp://${HOST}:${port}`]);
  onTestFinished(() => pool.destroy());
  return pool;
}

async function relayed(port: number) {
  const upstream = dial(port);
  return (await pair((message) => message.forward(upstream))).client;
}

describe.each<[string, (port: number) => Sender | Promise<Sender>, string]>([
  ['a pool', pooled, 'FULL'],
  ['a relay', relayed, 'FULL'],
  ['the base protocol', async (port) => dial(await baseLink(port)), 'REJECTED'],
])('over %s', (_, reach, code) => {
  async function start() {
    const state = { released: false };
    const handler = new MessageHandler().service(Numbers, {
      *upTo(last) {
        try {
          for (let i = 0; i <= last; i++) yield i;
        } finally {
          state.released = true;
        }
        throw new RemoteError('FULL', 'No more');
      },
      count: async (numbers) => (await gather(numbers)).length,
      echo: (numbers) => numbers,
    });
    return { state, numbers: createClient(Numbers, await reach((await serve(handler)).port)) };
  }

  test('each kind of stream works, and an error follows its items', async () => {
    const { numbers } = await start();
    expect(await numbers.count(MANY)).toBe(MANY.length);
    expect(String(await gather(numbers.echo(MANY)))).toBe(String(MANY));
    expect(await drain(numbers.upTo(49_999))).toMatchObject({ values: { length: 50_000 }, error: { code } });
  });

  // The base protocol has no way to tell the sender.
  if (code !== 'FULL') return;

  test("leaving the loop releases the server's source", async () => {
    const { numbers, state } = await start();
    for await (const _ of numbers.upTo(Number.MAX_SAFE_INTEGER)) break;
    await eventually(() => expect(state.released).toBe(true));
  });
});
