import { createClient, Draft, defineService, MessageHandler, Method } from 'sockety';
import { expect, test } from 'vitest';
import { pair } from '../support/connections.js';
import { codeOf, plateau } from '../support/traffic.js';

const Numbers = defineService('numbers', { count: Method.serverStream(), sum: Method.clientStream() });

async function start() {
  let pulled = 0;
  // It ends, so that a failure does not freeze the tests.
  async function* count() {
    while (pulled < 100_000) yield pulled++;
  }
  const { client } = await pair(new MessageHandler().service(Numbers, { count, sum() {} }));
  return { client, count, pulled: () => pulled };
}

test('a one-way message does not run a generator to its end', async () => {
  const { client, pulled } = await start();
  await client.pass(Draft.for('numbers/count')());
  await client.ping();
  expect(await plateau(pulled)).toBeLessThan(10);
});

test('nor does a call on a closed connection', async () => {
  const { client, count, pulled } = await start();
  await client.close();
  expect(await codeOf(createClient(Numbers, client).sum(count()))).toBe('CONNECTION_CLOSED');
  expect(await plateau(pulled)).toBeLessThan(10);
});
