// Faults that the simulation found. A seed stands for another plan whenever the planner changes, so each is kept here.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Draft, FastReply, FileTransfer, type Message } from 'sockety';
import { expect, onTestFinished, test } from 'vitest';
import { baseLink } from '../support/base-link.js';
import { dial, HOST, pair, serve } from '../support/connections.js';
import { until, withRawClient, withRawServer } from '../support/raw-peer.js';
import { loadReleased } from '../support/released.js';
import {
  codeOf,
  deferred,
  KiB,
  MiB,
  never,
  noise,
  plateau,
  readAll,
  responseTo,
  stalling,
} from '../support/traffic.js';
import { data, extension, head, hex, repeat } from '../support/wire.js';

const released = await loadReleased();

test('a request whose file fails after its last reply is let go', async () => {
  const { client } = await pair((message) => message.accept());
  const source = stalling();
  const request = client.send(Draft.for('upload').files([FileTransfer.stream(source, KiB, 'report')])());
  expect(await request.response()).toBe(FastReply.Accept);
  source.destroy(new Error('The disk failed'));
  await until(() => client.pendingRequests === 0);
});

test('maxRunningHandlers does not limit the requests that an older caller keeps open', async () => {
  const waiting: Message[] = [];
  const { port } = await serve((message) => void waiting.push(message), { maxRunningHandlers: 2 });
  const client = dial(await baseLink(port));
  const replies = Array.from({ length: 5 }, () => client.send(Draft.for('later')()).response());
  await until(() => waiting.length === 5);
  await Promise.all(waiting.map((message) => message.accept()));
  expect(await Promise.all(replies)).toEqual(Array(5).fill(FastReply.Accept));
});

test('a base caller is told when its unanswered request makes way for newer ones', async () => {
  const { peer } = await withRawClient(() => {});
  const id = randomUUID();
  peer.send(
    head({ id }),
    repeat(10_000, () => head()),
  );
  expect(await peer.codeFor(id)).toBe(FastReply.InternalError);
});

test('a version 1 handler hears of a release that came before its response', async () => {
  const { peer, connection } = await withRawServer(undefined, { extended: true });
  const request = connection.send(Draft.for('subscribe')());
  request.release();
  await peer.whole(0);
  peer.send(head({ parent: String(request.id), reply: true }));
  await until(() => peer.extensionsOf('release').length === 1);
});

test('a payload does not take the memory that it waits for', async () => {
  const listener = (message: Message) => {
    message.signal.throwIfAborted();
    setImmediate(() => message.dataBuffer().then(() => message.accept()));
  };
  const { client } = await pair(listener, { server: { maxMemory: MiB } });
  const upload = Draft.for('upload').data(noise(300 * KiB));
  const replies = Array.from({ length: 4 }, () => client.send(upload()).response());
  expect(await Promise.all(replies)).toEqual(Array(4).fill(FastReply.Accept));
});

test('a small payload that nobody reads arrives whole, however small the windows are', async () => {
  const { client } = await pair((message) => message.reject(), { server: { maxMemory: 16 * KiB } });
  const request = client.send(Draft.for('upload').data(noise(64 * KiB))());
  expect(await request.response()).toBe(FastReply.Reject);
  await request.sent();
});

test('a relay leaves its upstream once a response cannot be passed back', async () => {
  const files = ['a', 'b'].map((name) => FileTransfer.buffer(name, name));
  const { client: upstream } = await pair((message) => void message.respond({ files }));
  const { client } = await pair((message) => message.forward(upstream), { client: { maxFiles: 1 } });
  expect(await codeOf(client.send(Draft.for('files')()).responses().next())).toBe('LIMIT_EXCEEDED');
  await until(() => upstream.pendingRequests === 0);
});

test('the parts behind a payload that waits for memory are not discarded as unread', async () => {
  const room = deferred();
  const listener = async (message: Message) => {
    await message.dataBuffer();
    if (message.stream === null) await room.promise;
    else await readAll(message.stream);
    await message.accept();
  };
  const { client, accepted } = await pair(listener, { server: { maxMemory: MiB, unreadTimeout: 20 } });
  const upload = Draft.for('upload').data(noise(400 * KiB));
  const [first, second] = [client.send(upload()), client.send(upload.stream()())];
  await until(() => accepted.stats.runningHandlers === 2);
  await sleep(100);
  room.resolve();
  second.stream?.end('the rest');
  expect(await Promise.all([first.response(), second.response()])).toEqual([FastReply.Accept, FastReply.Accept]);
});

test('a cancelled call stops waiting for memory, though all of its payload has come', async () => {
  const failure = deferred<string>();
  const listener = (message: Message) => message.dataBuffer().then(never, (error) => failure.resolve(error.code));
  const { peer, connection } = await withRawClient(listener, { extended: true }, { maxMemory: 256 * KiB });
  const [id, payload] = [randomUUID(), noise(80 * KiB)];
  peer.send(head({ size: payload.length }), data(payload), head({ id, size: payload.length }));
  await until(() => connection.stats.runningHandlers === 2);
  peer.send(data(payload), extension('cancel', hex(id), 0));
  expect(await failure.promise).toBe('CANCELLED');
});

test('a handler that has begun a stream can still collect a payload larger than maxMemory', async () => {
  const listener = async (message: Message) => message.respond({}, true).stream.end(await message.dataBuffer());
  const { client } = await pair(listener, { server: { maxMemory: 8 * KiB } });
  const payload = noise(300 * KiB);
  const response = await responseTo(client.send(Draft.for('echo').data(payload)()));
  expect((await readAll(response.stream)).equals(payload)).toBe(true);
});

test('a base peer that does not read our uploads still has its messages handled', async () => {
  const handled = deferred();
  const { peer, connection } = await withRawClient(() => handled.resolve(), {}, { maxBufferedBytes: 32 * KiB });
  peer.socket.pause();
  void connection.pass(Draft.for('upload').data(noise(32 * MiB))());
  await plateau(() => connection.stats.bytesSent);
  peer.send(head({ reply: false }));
  await handled.promise;
});

test('a part that its reader destroys does not keep the unread ones from being discarded', async () => {
  const listener = ({ data }: Message) => void data.on('data', () => data.destroy());
  const { peer, connection } = await withRawClient(listener, { extended: true }, { unreadTimeout: 100 });
  peer.send(head({ size: 2, stream: true, reply: false }));
  await until(() => connection.stats.messagesReceived === 1);
  peer.send(data('a'));
  await until(() => peer.extensionsOf('stop').length === 2);
});

test('nested calls that wait for each other through a relay fail, naming the limit', async () => {
  const callBack = async (message: Message) => {
    if (message.action !== 'leaf') await message.connection.call(message.action === 'outer' ? 'back' : 'leaf');
    await message.accept();
  };
  const { client: upstream } = await pair(callBack, { server: { maxRunningHandlers: 1 } });
  const { client, accepted } = await pair((message) => message.forward(upstream), {
    server: { maxRunningHandlers: 2 },
  });
  upstream.on('message', (message) => message.forward(accepted));
  const refusal = deferred<string>();
  client.on('message', (message) => callBack(message).catch((error) => refusal.resolve(error.message)));
  client.send(Draft.for('outer')());
  client.send(Draft.for('leaf')());
  expect(await refusal.promise).toContain('Nested calls wait for each other');
});

test('a shortage of memory does not pause the only connection that could end it', async () => {
  const listener = async (message: Message) => {
    if (message.stream !== null) await readAll(message.stream);
    await message.accept();
  };
  const { port, server } = await serve(listener, { maxMemory: 256 * KiB, maxRunningHandlers: 1 });
  const client = released.connect(port, HOST);
  onTestFinished(() => client.destroy());
  const first = client.send(released.Draft.for('stream').stream()());
  const upload = released.Draft.for('upload').data(noise(200 * KiB));
  const replies = [first, client.send(upload()), client.send(upload())].map((request) => request.response());
  await until(() => server.stats.heldBytes > 300 * KiB);
  first.stream.end();
  expect(await Promise.all(replies)).toEqual(Array(3).fill(FastReply.Accept));
});
