import { setTimeout } from 'node:timers/promises';
import { Draft, FastReply, FileTransfer, RemoteError, type Response, ResponseDraft } from 'sockety';
import { expect, test } from 'vitest';
import { dial, pair, serve } from '../support/connections.js';
import {
  aborted,
  codeOf,
  drafts,
  eventually,
  failureOf,
  inbox,
  MiB,
  noise,
  readAll,
  responseTo,
} from '../support/traffic.js';

const value = new ResponseDraft().msgpack();

test('the named fast replies are 0 to 5', () => {
  const { Accept, Reject, NotImplemented, Unauthorized, BadRequest, InternalError } = FastReply;
  expect([Accept, Reject, NotImplemented, Unauthorized, BadRequest, InternalError]).toEqual([0, 1, 2, 3, 4, 5]);
});

test('every code up to 4095 reaches its own caller', async () => {
  const { client } = await pair(async (message) => message.fastReply(await message.msgpack()));
  const codes = Array.from({ length: 4096 }, (_, code) => code);
  expect(await Promise.all(codes.map((data) => client.send(drafts.value({ data })).response()))).toEqual(codes);
});

test('the server can send first, even if the client listens only after an await', async () => {
  const { server, port } = await serve();
  const reply = new Promise((resolve) => server.on('connection', (c) => resolve(c.send(drafts.empty()).response())));
  const client = dial(port);
  await client.ready();
  await setTimeout(20);
  client.on('message', (message) => message.reject());
  expect(await reply).toBe(FastReply.Reject);
});

test('a peer with no listener answers NotImplemented', async () => {
  const { client } = await pair();
  expect(await client.send(drafts.empty()).response()).toBe(FastReply.NotImplemented);
});

test('messages of every kind are delivered in the order sent, from before ready()', async () => {
  const seen: string[] = [];
  const { port } = await serve((message) => void seen.push(message.action));
  const client = dial(port);
  const large = noise(MiB);
  const actions = Array.from({ length: 3000 }, (_, i) => String(i));
  for (const [i, action] of actions.entries()) {
    const draft = Draft.for(action);
    if (i % 500 === 1) client.send(draft.data(large)());
    else if (i % 7 === 0) client.send(draft.stream()()).stream.end('x');
    else if (i % 5 === 0) void client.pass(draft.files([FileTransfer.buffer('x', 'x')])());
    else void client.pass(draft.data('x')());
  }
  await eventually(() => expect(seen.length).toBe(actions.length));
  expect(seen).toEqual(actions);
});

test('a response carries a payload, files, a stream and metadata together', async () => {
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  const request = client.send(drafts.empty());
  const parts = { data: 'payload', files: [FileTransfer.buffer('file', 'a.txt')] };
  const sending = (await next()).respond(parts, true, { metadata: { key: 'value' } });
  await sending.sent();
  sending.stream.end('stream');

  const response = await responseTo(request);
  expect([String(response.id), response.metadata]).toEqual([String(sending.id), { key: 'value' }]);
  const read = [readAll(response.stream), readAll(response.files()[0]), response.dataBuffer()];
  expect((await Promise.all(read)).map(String)).toEqual(['stream', 'file', 'payload']);
});

test.each(['connected', 'closed'])('response() works however late it is called: %s', async (state) => {
  const { client } = await pair((message) => message.respond(value({ data: 'late' })), {
    client: { replyTimeout: 500 },
  });
  const request = client.send(drafts.empty());
  await setTimeout(state === 'closed' ? 0 : 600);
  globalThis.gc?.();
  if (state === 'closed') await client.close();
  expect(await (await responseTo(request)).msgpack()).toBe('late');
  expect(await request.response()).toBe(await request.response());
});

test('a reply arrives though only its promise is held', async () => {
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  const reply = client.send(drafts.empty()).response();
  const message = await next();
  await setTimeout(10);
  globalThis.gc?.();
  await message.fastReply(7);
  expect(await reply).toBe(7);
});

test.each(['at once', 'late', 'before response()'])(
  'responses() gives every reply in order, up to a fast reply: asked %s',
  async (when) => {
    const sizes = [1, 2 * MiB, 0, 100_000, 3];
    const { client } = await pair((message) => {
      for (const size of sizes) message.respond({ data: noise(size) });
      return message.fastReply(99);
    });
    const request = client.send(drafts.empty());
    if (when === 'late') await setTimeout(50);
    if (when === 'before response()') await (request.responses() && request.response());
    const seen = [];
    for await (const reply of request.responses()) {
      seen.push(typeof reply === 'number' ? reply : (await reply.dataBuffer()).length);
    }
    expect(seen).toEqual([...sizes, 99]);
  },
);

test('responses() gives the replies that came before an error, then throws it', async () => {
  const { client } = await pair((message) => {
    message.respond(value({ data: 1 }));
    message.respond(value({ data: 2 }));
    message.fail(new RemoteError('DRY', 'No more'));
  });
  const replies = client.send(drafts.empty()).responses();
  await setTimeout(20);
  for (const expected of [1, 2]) expect(await (await replies.next()).value.msgpack()).toBe(expected);
  expect(await failureOf(replies.next())).toMatchObject({ code: 'DRY', message: 'No more' });
});

test('leaving the responses() loop stops the handler, but the last reply can still be read', async () => {
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  const request = client.send(drafts.empty());
  const message = await next();
  const { signal } = message;
  const data = noise(4 * MiB);
  message.respond({ data });

  let last!: Response;
  for await (const reply of request.responses()) {
    last = reply as Response;
    break;
  }
  expect((await aborted(signal)).code).toBe('CANCELLED');
  expect(await codeOf(message.respond({}).sent())).toBe('CANCELLED');
  expect((await last.dataBuffer()).equals(data)).toBe(true);
  expect(client.pendingRequests).toBe(0);
});

test('a reply to a one-way message writes nothing', async () => {
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  await client.pass(drafts.empty());
  const message = await next();
  const before = accepted.stats.bytesSent;
  await message.accept();
  await message.respond({ data: 'unheard' }).sent();
  message.fail(new RemoteError('UNHEARD', 'Nobody asked'));
  await setTimeout(10);
  expect([message.expectsResponse, accepted.stats.bytesSent]).toEqual([false, before]);
});

test('the first response is readable though later, larger ones are never asked for', async () => {
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  const request = client.send(drafts.empty());
  const reply = responseTo(request);
  const message = await next();
  const sendings = Array.from({ length: 3 }, () => message.respond({ data: noise(2 * MiB) }));
  expect((await (await reply).dataBuffer()).length).toBe(2 * MiB);
  await client.close();
  await Promise.allSettled(sendings.map((sending) => sending.sent()));
  expect(client.state).toBe('closed');
});

test('metadata arrives as it was sent, and over 64 KiB fails that message alone', async () => {
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  const metadata = JSON.parse('{"é한😀": "é한😀", "": "", "__proto__": "text", "constructor": "too"}');
  expect(() => client.send(drafts.empty(), { metadata: { big: 'x'.repeat(70_000) } })).toThrow(/64 KiB/);
  client.send(drafts.empty(), { metadata });
  await client.pass(drafts.empty());
  await client.pass(drafts.data({ data: noise(10) }), { metadata: { one: 'way' } });

  expect(Object.entries((await next()).metadata)).toEqual(Object.entries(metadata));
  expect((await next()).metadata).toEqual({});
  expect((await next()).metadata).toEqual({ one: 'way' });
});

test('512 large responses can be gathered before any is read', async () => {
  const data = noise(300_000);
  const { client } = await pair((message) => {
    for (let i = 0; i < 512; i++) message.respond({ data });
    message.accept();
  });
  const responses: Response[] = [];
  for await (const reply of client.send(drafts.empty()).responses())
    if (typeof reply !== 'number') responses.push(reply);
  const sizes = await Promise.all(responses.map(async (response) => (await readAll(response.data)).length));
  expect(sizes).toEqual(Array(512).fill(data.length));
});

test('responses that wait behind others count in queuedBytes until they leave', async () => {
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  const request = client.send(drafts.empty());
  const message = await next();
  const data = noise(MiB);
  for (let i = 0; i < 1000; i++) message.respond({ data });
  expect(accepted.queuedBytes).toBeGreaterThanOrEqual(1000 * MiB);
  request.cancel();
  await eventually(() => expect(accepted.queuedBytes).toBe(0));
});
