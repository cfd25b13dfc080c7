import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Draft, type Message, type SocketyError } from 'sockety';
import { describe, expect, test } from 'vitest';
import { dial, serve } from '../support/connections.js';
import { type RawPeer, ROLES, rawClient, until, withRawClient, withRawServer } from '../support/raw-peer.js';
import * as wire from '../support/wire.js';

const SILENT = { opening: Buffer.alloc(0) };
const accept = (message: Message) => message.accept();

async function expectServed(peer: RawPeer) {
  const id = randomUUID();
  peer.send(wire.head({ id }));
  expect(await peer.codeFor(id)).toBe(0);
}

async function serveWatched(options = {}) {
  const served = await serve(accept, options);
  const refusals: SocketyError[] = [];
  served.server.on('clientError', (error) => refusals.push(error));
  return { ...served, refusals };
}

describe.each([
  { role: 'server', open: async (raw: object) => rawClient((await serve(accept)).port, raw) },
  { role: 'client', open: async (raw: object) => (await withRawServer(accept, raw)).peer },
])('our $role', ({ open }) => {
  test.each([
    { first: 'e0', extended: false },
    { first: 'e1 00', extended: false },
    { first: 'e2 e803', extended: false },
    { first: 'e2 0010', extended: false },
    { first: 'e2 0010 1000', extended: false },
    { first: 'e2 0010 1001 a0', extended: false },
    { first: wire.join(wire.EXTENDED_OPENING, wire.HELLO.subarray(0, 3)).toString('hex'), extended: true },
  ])('knows the peer that begins $first, wherever that is cut', async ({ first, extended }) => {
    const bytes = wire.hex(first);
    const meetings = [...bytes.keys()].map(async (offset) => {
      const peer = await open({ extended, opening: bytes.subarray(0, offset) });
      await sleep(20);
      peer.send(bytes.subarray(offset));
      if (extended) peer.send(wire.HELLO.subarray(3));
      await expectServed(peer);
      expect(peer.extensionsOf('hello')).toHaveLength(extended ? 1 : 0);
    });
    await Promise.all(meetings);
  });
});

describe.each(ROLES)('our $role', ({ meet }) => {
  test('takes a peer that sends only an ambiguous header as a base peer, after handshakeTimeout', async () => {
    const { peer, connection } = await meet(undefined, { opening: wire.hex('e2 0010') }, { handshakeTimeout: 800 });
    await connection.pass(Draft.for('first')());
    expect((await peer.whole(0)).action).toBe('first');
    expect(connection.extended).toBe(false);
  });

  test('closes on an extension packet from a base peer', async () => {
    const { peer, errors } = await meet();
    peer.send(wire.extension('ping', wire.uint(4, 1)));
    await peer.closed;
    expect(errors).toMatchObject([{ code: 'PROTOCOL_ERROR', message: expect.stringContaining('0xf0') }]);
  });
});

test('no message of a base client reaches a handler before authenticate accepts', async () => {
  let decide: ((identity: string) => void) | undefined;
  const authenticate = () => new Promise((resolve) => (decide = resolve));
  const identities: unknown[] = [];
  const { port } = await serve((message) => identities.push(message.connection.identity), { authenticate });
  rawClient(port, { opening: wire.join(wire.header(1), wire.head({ reply: false })) });
  (await until(() => decide))('guest');
  await until(() => identities.length > 0);
  expect(identities).toEqual(['guest']);
});

test('no message of a refused base client reaches a handler', async () => {
  const { server, port, refusals } = await serveWatched({ authenticate: () => false });
  const peer = rawClient(port, { opening: wire.join(wire.header(1), wire.head(), wire.head({ reply: false })) });
  await peer.closed;
  expect(refusals).toMatchObject([{ code: 'UNAUTHORIZED' }]);
  expect([peer.fastReplies, server.stats.accepted]).toEqual([[], 0]);
});

test('an extended client that sends a message before it is accepted is closed', async () => {
  const { port, refusals } = await serveWatched({ authenticate: () => new Promise(() => {}) });
  const peer = rawClient(port, { extended: true });
  peer.send(wire.head());
  await peer.closed;
  expect(refusals).toMatchObject([{ code: 'PROTOCOL_ERROR' }]);
  expect(peer.extensions.map((packet) => packet.kind)).toEqual(['close']);
});

describe('a stranger', () => {
  const scrambled = (first: number) => wire.join(first, Buffer.from(Array.from({ length: 999 }, (_, i) => i * i * 7)));
  const STRANGERS = [
    { what: 'an HTTP request', opening: wire.join('GET / HTTP/1.1\r\nHost: localhost\r\n\r\n'), cause: 'HTTP' },
    { what: 'a TLS hello', opening: wire.hex('16 0301 00f4 01 0000f0 0303'), cause: 'TLS' },
    { what: 'random bytes', opening: scrambled(0x9c), cause: '0x9c' },
    { what: 'a header of too many channels', opening: wire.hex('e2 ffff'), cause: '65535 channels' },
  ];

  test.each(STRANGERS)('that sends $what is closed, with no error listener, and the rest go on', async (raw) => {
    const { server, port } = await serve(accept);
    const bystander = rawClient(port);
    await Promise.all([rawClient(port, raw).closed, expectServed(bystander)]);
    await expectServed(bystander);
    expect(server.stats).toMatchObject({ connections: 1, refused: 1 });
  });

  test.each(STRANGERS)('that answers our client with $what is named as the cause', async (raw) => {
    const { connection } = await withRawServer(undefined, raw);
    await expect(connection.ready()).rejects.toMatchObject({
      code: 'PROTOCOL_ERROR',
      message: expect.stringContaining(raw.cause),
    });
  });

  test('that sends random bytes after a proper header is closed', async () => {
    const { peer, errors } = await withRawClient(accept, { opening: scrambled(0xe3) });
    await peer.closed;
    expect(errors).toMatchObject([{ code: 'PROTOCOL_ERROR' }]);
  });

  test('that resets before its header does no harm', async () => {
    const { server, port } = await serve(accept);
    const { socket } = rawClient(port, SILENT);
    await once(socket, 'data');
    socket.resetAndDestroy();
    await until(() => server.stats.refused === 1);
    await expectServed(rawClient(port));
  });
});

describe('handshakeTimeout', () => {
  const TIMED_OUT = { code: 'TIMEOUT', message: expect.stringContaining('handshakeTimeout') };

  test.each([
    { what: 'nothing', opening: '' },
    { what: 'half a header', opening: 'e2 00' },
  ])('drops a client that sends $what', async ({ opening }) => {
    const { port, refusals } = await serveWatched({ handshakeTimeout: 50 });
    await rawClient(port, { opening: wire.hex(opening) }).closed;
    expect(refusals).toMatchObject([TIMED_OUT]);
  });

  test('is not put off by heartbeats in place of a Hello', async () => {
    const { port, refusals, errors } = await serveWatched({ handshakeTimeout: 200 });
    const peer = rawClient(port, { extended: true, opening: wire.EXTENDED_OPENING });
    const beats = setInterval(() => peer.send(wire.HEARTBEAT), 10);
    await peer.closed;
    clearInterval(beats);
    expect([...refusals, ...errors]).toMatchObject([TIMED_OUT]);
  });

  test('fails a client whose server is silent', async () => {
    const { connection } = await withRawServer(undefined, SILENT, { handshakeTimeout: 200 });
    await expect(connection.ready()).rejects.toMatchObject({ ...TIMED_OUT, maybeHandled: false });
  });
});

test('past maxHandshakes the oldest silent client is dropped, and a real one gets in', async () => {
  const { port, refusals } = await serveWatched({ maxHandshakes: 3 });
  const silent: RawPeer[] = [];
  while (silent.length < 3) {
    const peer = rawClient(port, SILENT);
    await once(peer.socket, 'data');
    silent.push(peer);
  }
  expect(await dial(port).send(Draft.for('real')()).response()).toBe(0);
  await silent[0].closed;
  expect(refusals).toMatchObject([{ code: 'LIMIT_EXCEEDED', message: expect.stringContaining('maxHandshakes') }]);
  silent[1].send(wire.header(1));
  await expectServed(silent[1]);
});
