import { FileTransfer, MessageHandler, SocketyError } from 'sockety';
import { expect, test } from 'vitest';
import { pooled, shut } from '../pool/support.js';
import { dial, HOST, pair, serve } from '../support/connections.js';
import { relay } from '../support/relay.js';
import { codeOf, drafts, failureOf, readAll, responseTo, stalling } from '../support/traffic.js';

test("an upstream's error that is too large to pass on fails that call alone", async () => {
  const upstream = await pair((message) => message.fail(new SocketyError('ABORTED', 'x'.repeat(65_495))));
  const { client } = await pair((message) => message.forward(upstream.client));
  expect(await codeOf(upstream.client.call('a'))).toBe('ABORTED');
  expect([await codeOf(client.call('a')), client.state]).toEqual(['INTERNAL_ERROR', 'open']);
});

test('a payload that came in pieces can be read and then forwarded', async () => {
  const upstream = await pair(new MessageHandler().rpc('echo', (input) => input));
  const { port } = await serve(async (message) => {
    await message.msgpack();
    await message.forward(upstream.client);
  });
  const text = 'x'.repeat(1000);
  expect(await dial((await relay(port, { size: 200, pause: 2 })).port).call('echo', text)).toBe(text);
});

test('the caller is not told the addresses of a pool that has no peer up', async () => {
  const pool = pooled([(await shut()).port], { replyTimeout: 50 });
  const { client } = await pair((message) => message.forward(pool));
  expect((await failureOf(client.call('a'))).message).not.toContain(HOST);
});

test.each(['stream', 'data'] as const)(
  'an upstream that is lost in the middle of its %s is UNAVAILABLE',
  async (part) => {
    const upstream = await pair((message) => {
      if (part === 'stream') message.respond({}, true).stream.write('start');
      else message.respond({ data: FileTransfer.stream(stalling(), 100, 'a') });
    });
    const { client } = await pair((message) => message.forward(upstream.client));
    const read = readAll((await responseTo(client.send(drafts.empty())))[part]);
    upstream.server.destroy();
    expect(await failureOf(read)).toMatchObject({ code: 'UNAVAILABLE', maybeHandled: true });
  },
);

test("an upstream's error is quoted once", async () => {
  const upstream = await pair((message) => message.fail(new SocketyError('ABORTED', 'No')));
  const { client } = await pair((message) => message.forward(upstream.client));
  expect((await failureOf(client.call('a'))).message).toBe('The peer says: No');
});
