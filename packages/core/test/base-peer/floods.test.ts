import { randomUUID } from 'node:crypto';
import { Draft, type Message } from 'sockety';
import { describe, expect, test } from 'vitest';
import { dial } from '../support/connections.js';
import { steady, until, withRawClient } from '../support/raw-peer.js';
import * as wire from '../support/wire.js';

const MiB = 1024 * 1024;
const ID = randomUUID();
const TOO_NOISY = { code: 'PROTOCOL_ERROR', message: expect.stringContaining('maxNoiseRate') };

const times = (count: number, packet: Buffer) => Buffer.alloc(count * packet.length, packet);
const never = () => new Promise(() => {});

const OPEN_STREAM = wire.head({ stream: true });
const OPEN_PAYLOAD = wire.head({ size: 2 ** 40 });
// It declares 65,535 files, so every zero that follows is more of their entries.
const OPEN_HEAD = wire.head({}, wire.hex(`20 ${'00'.repeat(17)} ffff 0000`));

describe('endless packets that do no work end their connection alone', () => {
  test.each([
    { what: 'heartbeats', packet: wire.HEARTBEAT },
    { what: 'GoAway', packet: wire.GO_AWAY },
    { what: 'channel switches', packet: wire.join(wire.channel(1), wire.channel(2)) },
    { what: 'Abort on a free channel', packet: wire.ABORT },
    { what: 'empty Data', first: OPEN_PAYLOAD, packet: wire.data('') },
    { what: 'empty Stream', first: OPEN_STREAM, packet: wire.stream('') },
    { what: 'empty File', first: wire.head({ files: [{ name: 'f', size: 1 }] }), packet: wire.file(0, '') },
    { what: 'one-byte Data', first: OPEN_PAYLOAD, packet: wire.data('x') },
    { what: 'one-byte Stream', first: OPEN_STREAM, packet: wire.stream('x') },
    { what: 'empty Continue', first: OPEN_HEAD, packet: wire.continued('') },
    { what: 'one-byte Continue', first: OPEN_HEAD, packet: wire.continued(0) },
    { what: 'open, then Abort', packet: wire.join(OPEN_STREAM, wire.ABORT) },
    { what: 'Ping', extended: true, packet: wire.extension('ping', wire.uint(4, 1)) },
    { what: 'Pong', extended: true, packet: wire.extension('pong', wire.uint(4, 1)) },
    { what: 'Deadline', extended: true, packet: wire.extension('deadline', wire.uint(4, 1)) },
    { what: 'Metadata', extended: true, packet: wire.extension('metadata', wire.uint(2, 0)) },
    { what: 'an unknown kind', extended: true, packet: wire.hex('f0 01 7f') },
    {
      what: 'open, then Cancel',
      extended: true,
      packet: wire.join(wire.head({ id: ID }), wire.extension('cancel', wire.hex(ID), 0)),
    },
    {
      what: 'responses that must be stopped',
      extended: true,
      packet: wire.join(wire.head({ parent: ID, stream: true }), wire.STREAM_END),
    },
  ])('$what', async ({ first = wire.join(), packet, extended }) => {
    const listener = (message: Message) => message.action === 'bystander' && message.accept();
    const { peer, port, errors } = await withRawClient(listener, { extended }, { maxNoiseRate: 10 });
    peer.send(first, times(5000, packet));
    await peer.closed;
    expect(errors).toMatchObject([TOO_NOISY]);
    expect(await dial(port).send(Draft.for('bystander')()).response()).toBe(0);
  });

  test('at the default rate too', async () => {
    const { peer, errors } = await withRawClient();
    await peer.flood(100, () => times(65_536, wire.HEARTBEAT));
    await peer.closed;
    expect(errors).toMatchObject([TOO_NOISY]);
  });

  test('but a burst within the rate does not', async () => {
    const { peer } = await withRawClient((message) => message.accept(), { extended: true }, { maxNoiseRate: 100 });
    const pings = wire.repeat(100, (token) => wire.extension('ping', wire.uint(4, token)));
    peer.send(times(50, wire.HEARTBEAT), pings, wire.head({ id: ID }));
    expect(await peer.codeFor(ID)).toBe(0);
    expect(peer.extensionsOf('pong').map((token) => token.readUInt32LE())).toEqual([...Array(100).keys()]);
  });

  test('and full Continue packets stop at maxHeadSize', async () => {
    const { peer, errors } = await withRawClient(undefined, {}, { maxHeadSize: 100_000 });
    peer.send(OPEN_HEAD, times(101, wire.continued(Buffer.alloc(1000))));
    await peer.closed;
    expect(errors).toMatchObject([{ code: 'LIMIT_EXCEEDED', message: expect.stringContaining('maxHeadSize') }]);
  });
});

describe.each([
  { peer: 'a base', extended: false },
  { peer: 'an extended', extended: true },
])('$peer peer', (raw) => {
  test('that reads no replies is served no further, until it reads them', async () => {
    const data = Buffer.alloc(16 * 1024);
    const listener = (message: Message) => message.respond({ data });
    const { peer, connection } = await withRawClient(listener, raw, { maxBufferedBytes: MiB });
    const count = 4000;
    peer.socket.pause();
    // So that only the socket holds the replies back.
    if (raw.extended) peer.send(wire.extension('budget', wire.uint(4, count * data.length), wire.uint(4, 0)));
    peer.send(wire.repeat(count, () => wire.head()));
    await until(() => connection.queuedBytes > MiB);
    expect(await steady(() => connection.stats.messagesReceived)).toBeLessThan(count);
    expect(connection.queuedBytes).toBeLessThan(2 * MiB);
    peer.socket.resume();
    await peer.whole(count - 1);
  });

  test('that cancels what it opens cannot run more than maxRunningHandlers', async () => {
    const { peer, connection } = await withRawClient(never, raw, { maxRunningHandlers: 5 });
    const pairs = wire.repeat(1000, () => wire.join(wire.head({ stream: true }), wire.ABORT));
    peer.send(pairs);
    await until(() => connection.stats.bytesReceived > pairs.length);
    // One that is aborted while it waits for its turn never starts.
    expect(connection.stats.runningHandlers).toBeOneOf([1, 2, 3, 4, 5]);
  });
});

test('an extended peer that reads but returns no budget is served no further', async () => {
  const data = Buffer.alloc(16 * 1024);
  const listener = (message: Message) => message.respond({ data });
  const { peer, connection } = await withRawClient(listener, { extended: true }, { maxBufferedBytes: MiB });
  peer.send(wire.repeat(6000, () => wire.head()));
  await until(() => connection.queuedBytes > MiB);
  // Each channel can hold one reply that waits for credit.
  expect(await steady(() => connection.stats.messagesReceived)).toBeLessThan(4096 + (8 * MiB) / data.length + 100);
});

test('while handlers never finish, a base peer is no longer read', async () => {
  const { peer, connection } = await withRawClient(never, {}, { maxRunningHandlers: 5, maxBufferedBytes: MiB });
  peer.send(times(100_000, wire.head()));
  await until(() => connection.stats.runningHandlers === 5);
  expect(await steady(() => connection.stats.bytesReceived)).toBeLessThan(MiB);
  expect(connection.stats).toMatchObject({ runningHandlers: 5, messagesReceived: 5 });
});

test('a base peer that is no longer read, and reads nothing itself, is given up as dead', async () => {
  const data = Buffer.alloc(16 * 1024);
  const limits = { maxBufferedBytes: MiB, deadPeerTimeout: 100 };
  const { peer, errors } = await withRawClient((message) => message.respond({ data }), {}, limits);
  peer.socket.pause();
  peer.send(times(20_000, wire.head()));
  await until(() => errors[0]);
  expect(errors).toMatchObject([{ code: 'CONNECTION_CLOSED', message: expect.stringContaining('deadPeerTimeout') }]);
});
