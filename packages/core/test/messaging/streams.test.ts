import { once } from 'node:events';
import { Readable, Writable } from 'node:stream';
import { finished, pipeline } from 'node:stream/promises';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { FileTransfer, type Message } from 'sockety';
import { expect, test } from 'vitest';
import { dial, pair, serve } from '../support/connections.js';
import { relay } from '../support/relay.js';
import { codeOf, drafts, endless, failureOf, inbox, KiB, MiB, noise, readAll, responseTo } from '../support/traffic.js';

const echo = (message: Message) => pipeline(message.stream as Readable, message.respond({}, true).stream);
const everything = drafts.stream.data().files();

test.each([0, 1, 255, 256, 65_535, 65_536, 65_537, 3 * MiB + 1])(
  'a payload, stream and file of %i bytes arrive the same, then end, then finish',
  async (size) => {
    const { client, accepted } = await pair();
    const next = inbox(accepted);
    const data = noise(size);
    client.send(everything({ data, files: [FileTransfer.buffer(data, 'a')] })).stream.end(data);

    const message = await next();
    expect(message.dataSize).toBe(size);
    for (const part of [message.files()[0], message.stream as Readable, message.data]) {
      const chunks: Buffer[] = [];
      let atEnd: Buffer | undefined;
      part.on('data', (chunk) => chunks.push(chunk)).on('end', () => (atEnd = Buffer.concat(chunks)));
      await once(part, 'finish');
      expect(atEnd?.equals(data)).toBe(true);
    }
  },
);

test('text that is cut at every byte arrives the same', async () => {
  const { port } = await serve(echo);
  const request = dial((await relay(port, { size: 1 })).port).send(drafts.stream());
  request.stream.end('é한😀'.repeat(5));
  const stream = (await responseTo(request)).stream as Readable;
  expect((await stream.setEncoding('utf8').toArray()).join('')).toBe('é한😀'.repeat(5));
});

test('an empty chunk written to a stream neither ends it nor stalls it', async () => {
  const { client } = await pair(echo);
  const request = client.send(drafts.stream());
  for (const chunk of ['', 'a', '', '', 'b']) await new Promise((resolve) => request.stream.write(chunk, resolve));
  request.stream.cork();
  request.stream.write('');
  request.stream.end('');
  expect(String(await readAll((await responseTo(request)).stream))).toBe('ab');
});

test('a buffer may be reused once its write has called back', async () => {
  const { client } = await pair(echo);
  const request = client.send(drafts.stream());
  const echoed = responseTo(request).then((response) => readAll(response.stream));
  const [buffer, expected] = [Buffer.alloc(300 * KiB), [] as Buffer[]];
  for (let i = 0; i < 20; i++) {
    expected.push(Buffer.from(buffer.fill(i)));
    await new Promise((resolve) => request.stream.write(buffer, resolve));
  }
  request.stream.end();
  expect((await echoed).equals(Buffer.concat(expected))).toBe(true);
});

test('a stream piped to a slow sink loses no byte, though the connection closes meanwhile', async () => {
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  const data = noise(4 * MiB);
  client.send(drafts.stream()).stream.end(data);
  const message = await next();
  await message.accept();
  const closing = client.close();

  const chunks: Buffer[] = [];
  const write = (chunk: Buffer, _: unknown, done: () => void) =>
    void setTimeout(2, chunks.push(chunk)).then(() => done());
  await pipeline(message.stream as Readable, new Writable({ highWaterMark: 1, write }));
  expect(Buffer.concat(chunks).equals(data)).toBe(true);
  await closing;
});

test('sent() does not wait for the stream, and a two-way stream can take turns', async () => {
  const { client } = await pair(echo);
  const request = client.send(drafts.stream());
  await request.sent();
  const replies = ((await responseTo(request)).stream as Readable)[Symbol.asyncIterator]();
  for (const word of ['one', 'two', 'three']) {
    request.stream.write(word);
    expect(String((await replies.next()).value)).toBe(word);
  }
  request.stream.end();
  expect((await replies.next()).done).toBe(true);
});

test('messages and responses that reuse a channel have a stream only if they were sent with one', async () => {
  const { client, accepted } = await pair();
  const [atServer, atClient] = [inbox(accepted), inbox(client)];
  const data = noise(300 * KiB);
  for (const streamed of [true, false, false, true]) {
    const request = accepted.send(drafts.empty());
    client.send((streamed ? drafts.empty : drafts.stream).data(data)()).stream?.end('message');
    const message = await atServer();
    await message.dataBuffer();
    expect(message.stream && String(await readAll(message.stream))).toBe(streamed ? null : 'message');

    (await atClient()).respond({ data }, streamed).stream?.end('response');
    const response = await responseTo(request);
    await response.dataBuffer();
    expect(response.stream && String(await readAll(response.stream))).toBe(streamed ? 'response' : null);
  }
});

test('small calls pass while an endless stream is being read', async () => {
  const { client } = await pair((message) => (message.stream ? message.stream.resume() : message.accept()));
  endless().pipe(client.send(drafts.stream()).stream);
  for (let i = 0; i < 20; i++) expect(await client.send(drafts.empty()).response()).toBe(0);
});

test('50 two-way streams over a tiny pipe all finish', async () => {
  const options = { maxBufferedBytes: 64 * KiB, highWaterMark: 1024 };
  const { port } = await serve(echo, options);
  const client = dial((await relay(port, { size: 1024 })).port, options);
  const exchange = async (data: Buffer) => {
    const request = client.send(drafts.stream());
    request.stream.end(data);
    return (await readAll((await responseTo(request)).stream)).equals(data);
  };
  const intact = await Promise.all(Array.from({ length: 50 }, () => exchange(noise(150 * KiB))));
  expect(intact).not.toContain(false);
});

test('a source stream that fails gives both ends an error, for that message alone', async () => {
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  const request = client.send(drafts.stream());
  const message = await next();
  async function* source() {
    yield 'start';
    await setImmediate();
    throw new Error('secret');
  }
  await expect(pipeline(Readable.from(source()), request.stream)).rejects.toThrow('secret');
  expect(await failureOf(request.response())).toMatchObject({ code: 'SOURCE_FAILED', cause: { message: 'secret' } });
  const error = await failureOf(readAll(message.stream));
  expect([error.code, error.message.includes('secret')]).toEqual(['SOURCE_FAILED', false]);
  expect(await client.ping()).toBeGreaterThan(0);
});

test('a failed response stream fails its reader', async () => {
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  const request = client.send(drafts.empty());
  const { stream } = (await next()).respond({}, true);
  stream.write('start');
  const response = await responseTo(request);
  stream.destroy(new Error('disk'));
  expect(await codeOf(readAll(response.stream))).toBe('SOURCE_FAILED');
});

test.each<[string, (message: Message) => unknown, RegExp]>([
  ['discard()', (message) => message.discard(), /discard\(\)/],
  ['a refusal', (message) => message.reject(), /refused/],
  ['unreadTimeout', () => {}, /unreadTimeout/],
])('%s stops the sender, and reading a dropped part says why', async (name, drop, why) => {
  const { client, accepted } = await pair(undefined, { server: name === 'unreadTimeout' ? { unreadTimeout: 50 } : {} });
  const next = inbox(accepted);
  const data = noise(4 * MiB);
  const request = client.send(everything({ data, files: [FileTransfer.buffer(data, 'a')] }));
  const source = endless();
  const piping = codeOf(pipeline(source, request.stream));
  const message = await next();
  drop(message);

  expect([await piping, await codeOf(request.sent()), source.destroyed]).toEqual(['DISCARDED', 'DISCARDED', true]);
  for (const read of [message.dataBuffer(), readAll(message.stream), readAll(message.files()[0])]) {
    expect(await failureOf(read)).toMatchObject({ code: 'DISCARDED', message: expect.stringMatching(why) });
  }
});

test('a part that arrived whole stays readable after a refusal and a lost connection', async () => {
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  const request = client.send(everything({ data: 'payload', files: [FileTransfer.buffer('file', 'a')] }));
  await finished(request.stream.end('stream'));
  const message = await next();
  await client.ping();
  await message.reject();
  accepted.destroy();
  const read = [message.dataBuffer(), readAll(message.files()[0]), readAll(message.stream)];
  expect((await Promise.all(read)).map(String)).toEqual(['payload', 'file', 'stream']);
});

test('a reader that leaves early stops the writer, and can still reply', async () => {
  const { client } = await pair(async (message) => {
    for await (const _ of message.stream as Readable) break;
    await message.fastReply(42);
  });
  const request = client.send(drafts.stream());
  expect(await codeOf(pipeline(endless(), request.stream))).toBe('DISCARDED');
  expect(await request.response()).toBe(42);
});

test.each([10, 4 * MiB])('a payload of %i bytes is never short for having been read twice', async (size) => {
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  client.send(drafts.data({ data: noise(size) }));
  const message = await next();
  expect((await readAll(message.data)).length).toBe(size);
  const again = await message.dataBuffer().then(
    (bytes) => bytes.length,
    (error) => error.code,
  );
  expect([size, 'MISUSE']).toContain(again);
});

test("a 'readable' listener that throws at the end fails its stream alone", async () => {
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  const request = client.send(drafts.stream());
  const stream = (await next()).stream as Readable;
  stream.on('readable', () => JSON.parse(stream.read() ?? '{'));
  const failed = failureOf(finished(stream));
  await client.ping();
  request.stream.end();
  expect(await failed).toBeInstanceOf(SyntaxError);
  await client.ping();
  expect(client.state).toBe('open');
});
