import type { Readable } from 'node:stream';
import { createServer, DEFAULT_LIMITS, Draft, FileTransfer, type Message, MessageHandler } from 'sockety';
import { expect, test } from 'vitest';
import { dial, pair } from '../support/connections.js';
import {
  codeOf,
  deferred,
  drafts,
  endless,
  eventually,
  failureOf,
  inbox,
  KiB,
  MiB,
  never,
  noise,
  plateau,
  readAll,
  responseTo,
} from '../support/traffic.js';

const naming = (text: string) => ({ code: 'LIMIT_EXCEEDED', message: expect.stringContaining(text) });

test('the defaults are the stated ones', () => {
  expect(DEFAULT_LIMITS).toMatchObject({
    handshakeTimeout: 10_000,
    replyTimeout: 60_000,
    deadPeerTimeout: 30_000,
    unreadTimeout: 30_000,
    closeTimeout: 10_000,
    maxPayloadSize: 64 * MiB,
    maxFiles: 100_000,
    maxHeadSize: 16 * MiB,
  });
});

test.each([-1, 0, Number.NaN, '5'])('the limit %j is refused by name', (replyTimeout) => {
  expect(() => createServer({ replyTimeout } as never)).toThrow(/replyTimeout/);
  expect(() => dial(1, { replyTimeout } as never)).toThrow(/replyTimeout/);
});

test.each([100, MiB])('a payload one byte over a limit of %i fails alone, naming the option', async (limit) => {
  const raw = { encode: (bytes: Buffer) => bytes, decode: (bytes: Buffer) => bytes };
  const handler = new MessageHandler()
    .rpc('grow', (input: Buffer) => noise(input.length + 1), { codec: raw })
    .action('test', async (message) => Number((await readAll(message.data)).length > limit) + 10);
  const options = { maxPayloadSize: limit };
  const { client } = await pair(handler, { server: options, client: options });
  const grow = (size: number) => client.call<Buffer>('grow', noise(size), { codec: raw });

  expect(await failureOf(grow(limit + 1))).toMatchObject(naming(`maxPayloadSize, ${limit}`));
  expect(await failureOf(grow(limit))).toMatchObject(naming(`maxPayloadSize, ${limit}`));
  expect((await grow(limit - 1)).length).toBe(limit);
  // A payload that is streamed has no limit.
  expect(await client.send(drafts.data({ data: noise(limit + 1) })).response()).toBe(11);
});

test.each([
  ['maxFiles', { maxFiles: 3 }],
  ['maxHeadSize', { maxHeadSize: 3500 }],
])("a message or response over the peer's %s fails alone", async (name, limits) => {
  const files = (length: number) => Array.from({ length }, () => FileTransfer.buffer('', 'n'.repeat(1000)));
  const { client } = await pair((message) => message.respond({ files: files(message.files().length + 1) }), {
    server: limits,
    client: limits,
  });
  const send = (count: number) => client.send(drafts.files({ files: files(count) }));
  expect(await failureOf(send(4).response())).toMatchObject({ ...naming(name), maybeHandled: false });
  expect(await failureOf(send(3).response())).toMatchObject({ ...naming(name), maybeHandled: true });
  expect((await responseTo(send(2))).files()).toHaveLength(3);
});

test('handlers that never finish: the rest wait, and the sender is held back', async () => {
  const { client, accepted } = await pair(never, { server: { maxRunningHandlers: 5 } });
  const outgoing = drafts.data({ data: noise(32 * KiB) });
  for (let i = 0; i < 4096; i++) void client.pass(outgoing);
  expect(await plateau(() => accepted.stats.bytesReceived)).toBeLessThan(40 * MiB);
  expect(accepted.stats).toMatchObject({ messagesReceived: 5, runningHandlers: 5 });
  expect(client.queuedBytes).toBeGreaterThan(80 * MiB);
});

test('replies still reach handlers that hold every place, with the queue behind them full', async () => {
  const data = noise(32 * KiB);
  const handler = new MessageHandler().rpc('outer', (_, { connection }) => connection.call('inner').then(() => 1));
  const { client } = await pair(handler, { server: { maxRunningHandlers: 2 } });
  client.on(
    'message',
    new MessageHandler().rpc('inner', () => data),
  );
  const results = await Promise.all(Array.from({ length: 600 }, () => client.call('outer', data)));
  expect(new Set(results)).toEqual(new Set([1]));
});

test.each(['stream', 'file', 'payload'])(
  '1 GiB offered as a %s to a paused reader: little is taken, and other calls work',
  async (kind) => {
    const { client, accepted } = await pair();
    const next = inbox(accepted);
    const source = endless();
    if (kind === 'stream') source.pipe(client.send(drafts.stream()).stream);
    else {
      const file = FileTransfer.stream(source, 1024 * MiB, 'a');
      client.send(kind === 'file' ? drafts.files({ files: [file] }) : drafts.data({ data: file }));
    }
    const message = await next();
    const chunks = (message.stream ?? message.files()[0] ?? message.data)[Symbol.asyncIterator]();
    await chunks.next();
    const taken = await plateau(() => source.produced);
    expect(taken).toBeLessThan(32 * MiB);

    const other = client.send(drafts.data({ data: noise(2 * MiB) }));
    expect((await (await next()).dataBuffer()).length).toBe(2 * MiB);
    await other.sent();
    while (source.produced === taken) await chunks.next();
  },
);

test('a slow responses() loop holds back a handler that awaits sent()', async () => {
  let sent = 0;
  const data = noise(16 * KiB);
  const { client } = await pair(async (message) => {
    if (message.action === 'other') return message.respond({ data });
    for (; sent < 4096; sent++) await message.respond({ data }).sent();
    await message.accept();
  });
  const replies = client.send(drafts.empty()).responses();
  await replies.next();
  expect(await plateau(() => sent)).toBeLessThan(2048);
  const other = await responseTo(client.send(Draft.for('other')()));
  expect((await other.dataBuffer()).length).toBe(data.length);
  let received = 1;
  for await (const _ of replies) received++;
  expect(received).toBe(4097);
});

test('300 payloads of 8 MiB collected at once all finish', async () => {
  const data = noise(8 * MiB);
  const { client } = await pair(async (message) =>
    message.fastReply(Number((await message.dataBuffer()).equals(data))),
  );
  const codes = await Promise.all(Array.from({ length: 300 }, () => client.send(drafts.data({ data })).response()));
  expect(codes).toEqual(Array(300).fill(1));
}, 120_000);

test('4,200 streams opened at once: the rest wait, can be cancelled, and small calls pass', async () => {
  let opened = 0;
  const { client } = await pair((message: Message) => {
    if (message.stream === null) return message.respond({ data: 'small' });
    opened++;
    message.stream.resume().on('end', () => message.accept());
  });
  const requests = Array.from({ length: 4200 }, () => client.send(drafts.stream()));
  await eventually(() => expect(opened).toBeGreaterThan(4000));
  expect(await plateau(() => opened)).toBeLessThanOrEqual(4096);
  await responseTo(client.send(drafts.data({ data: noise(KiB) })));

  const waiting = requests.pop();
  waiting?.cancel();
  expect(await failureOf(waiting?.response() as never)).toMatchObject({ code: 'CANCELLED', maybeHandled: false });
  // Cancelling frees channels for those that wait.
  for (const request of requests.splice(0, 200)) request.cancel();
  await eventually(() => expect(opened).toBe(4199));
  for (const request of requests) request.stream.end('x');
  expect(new Set(await Promise.all(requests.map((request) => request.response())))).toEqual(new Set([0]));
});

test('many unread uploads do not hold back a small call', async () => {
  const all = deferred();
  const unread: Readable[] = [];
  const handler = new MessageHandler()
    .rpc('echo', (input) => input)
    .action('test', (message) => {
      if (unread.push(message.data) === 100) all.resolve();
      return never();
    });
  const { client } = await pair(handler);
  const outgoing = drafts.data({ data: noise(MiB) });
  const requests = Array.from({ length: 400 }, () => client.send(outgoing));
  await all.promise;
  expect(await client.call('echo', 'small')).toBe('small');
  client.destroy();
  expect(await codeOf(requests[0].sent())).toBe('CONNECTION_CLOSED');
});
