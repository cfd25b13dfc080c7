// Bytes travel by reference, so each test reuses a buffer as soon as a program could take that to be safe.
import { type Codec, FileTransfer, MessageHandler } from 'sockety';
import { expect, test } from 'vitest';
import { dial, pair, serve } from '../support/connections.js';
import { codeOf, drafts, inbox, MiB, noise, readAll } from '../support/traffic.js';

test('sent() waits for the other parts when one is discarded', async () => {
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  const data = noise(8 * MiB);
  const lent = Buffer.from(data);
  const request = client.send(drafts.data.files()({ data: lent, files: [FileTransfer.buffer(noise(MiB), 'a')] }));
  const outcome = codeOf(request.sent().finally(() => lent.fill(0)));
  const message = await next();
  message.files()[0].destroy();
  expect((await message.dataBuffer()).equals(data)).toBe(true);
  expect(await outcome).toBe('DISCARDED');
});

test('a broadcast that has resolved no longer needs its buffers, even for a slow client', async () => {
  const { server, client } = await pair();
  const next = inbox(client);
  const data = noise(MiB);
  const lent = Buffer.from(data);
  await server.broadcast(drafts.data.files()({ data: lent, files: [FileTransfer.buffer(lent, 'a')] }));
  lent.fill(0);
  const message = await next();
  const parts = [await message.dataBuffer(), await readAll(message.files()[0])];
  expect(parts.map((part) => part.equals(data))).toEqual([true, true]);
});

test('a codec may write each value over the last', async () => {
  const scratch = Buffer.alloc(1);
  const codec: Codec<number> = { encode: (value) => scratch.fill(value), decode: (bytes) => bytes[0] };
  const { port } = await serve(new MessageHandler().rpc('echo', (input) => input, { codec }));
  const client = dial(port);
  expect(await Promise.all([1, 2, 3].map((value) => client.call('echo', value, { codec })))).toEqual([1, 2, 3]);
});

test('transferring one payload leaves those that came with it whole', async () => {
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  const data = noise(10_000);
  await Promise.all([1, 2].map(() => client.pass(drafts.data({ data }))));
  const [first, second] = [await (await next()).dataBuffer(), await next()];
  // Node 20 copies what cannot be transferred, and later versions throw.
  await Promise.allSettled([(async () => structuredClone(first, { transfer: [first.buffer] }))()]);
  expect((await second.dataBuffer()).equals(data)).toBe(true);
});
