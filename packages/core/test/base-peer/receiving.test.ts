import { randomBytes, randomUUID } from 'node:crypto';
import { buffer, text } from 'node:stream/consumers';
import { Draft, type Message, RemoteError, type Response } from 'sockety';
import { describe, expect, test } from 'vitest';
import { ROLES, steady, until } from '../support/raw-peer.js';
import { bytesOf, textOf } from '../support/raw-reader.js';
import * as wire from '../support/wire.js';

const MiB = 1024 * 1024;
const TEXT = 'é한😀';

/** Every part as text, read at once. */
const contents = (message: Message | Response) =>
  Promise.all([message.data, message.stream, ...message.files()].map((part) => part && text(part)));

/** Answers with what the message held, as JSON. */
async function describeBack(message: Message) {
  const names = message.files().map((file) => file.name);
  message.respond({ data: JSON.stringify([message.action, names, await contents(message)]) });
}

describe.each(ROLES)('our $role, receiving from a base peer', ({ meet }) => {
  test('takes a message with every part, cut at every byte', async () => {
    const { peer, connection } = await meet(describeBack);
    const id = randomUUID();
    const bytes = Buffer.from(TEXT);
    const files = [
      { name: TEXT, size: bytes.length },
      { name: 'empty', size: 0 },
    ];
    const script = wire.join(
      wire.channel(300),
      wire.head({ id, action: TEXT, size: bytes.length, stream: true, files }),
      wire.fileEnd(1),
      ...[bytes.subarray(0, 1), bytes.subarray(1, 6), bytes.subarray(6)].flatMap((piece) => [
        wire.file(0, piece),
        wire.HEARTBEAT,
        wire.stream(piece),
        wire.data(piece),
      ]),
      wire.STREAM_END,
      wire.fileEnd(0),
    );
    await connection.ready();
    for (const byte of script) {
      const before = connection.stats.bytesReceived;
      peer.send(Buffer.of(byte));
      await until(() => connection.stats.bytesReceived > before);
    }
    const response = await peer.whole(0);
    expect(response.parent).toBe(id);
    expect(JSON.parse(textOf(response.payload))).toEqual([TEXT, [TEXT, 'empty'], [TEXT, TEXT, TEXT, '']]);
  });

  test('takes a head in Continue packets, overtaken by its first file', async () => {
    const { peer } = await meet(describeBack);
    const fields = { files: ['a', 'b'].map((name) => ({ name, size: 1 })) };
    const head = wire.headBytes(fields);
    peer.send(wire.head(fields, head.subarray(0, 5)), wire.continued(head.subarray(5, -4)));
    peer.send(wire.file(0, '1'), wire.fileEnd(0), wire.continued(head.subarray(-4)));
    peer.send(wire.file(1, '2'), wire.fileEnd(1));
    expect(JSON.parse(textOf((await peer.whole(0)).payload))).toEqual(['test', ['a', 'b'], ['', null, '1', '2']]);
  });

  test('keeps apart messages that interleave on many channels', async () => {
    const { peer } = await meet(async (message) => message.respond({ data: await message.dataBuffer() }));
    const requests = [0, 15, 16, 4095].map((channel) => ({ channel, id: randomUUID() }));
    for (const { channel, id } of requests) peer.send(wire.channel(channel), wire.head({ id, size: 36 }));
    for (const at of [0, 12, 24]) {
      for (const { channel, id } of requests) peer.send(wire.channel(channel), wire.data(id.slice(at, at + 12)));
    }
    await peer.whole(3);
    for (const { parent, payload } of peer.messages) expect(textOf(payload)).toBe(parent);
  });

  test('takes a large payload and file in one packet each', async () => {
    const bytes = randomBytes(17 * MiB);
    const { peer } = await meet(async (message) => {
      const parts = await Promise.all([message.dataBuffer(), buffer(message.files()[0])]);
      return parts.every((part) => part.equals(bytes)) ? message.accept() : message.reject();
    });
    const id = randomUUID();
    peer.send(wire.whole({ id, files: [{ name: 'big', size: bytes.length }] }, bytes));
    peer.send(wire.file(0, bytes), wire.fileEnd(0));
    expect(await peer.codeFor(id)).toBe(0);
  });

  test('takes many responses, each with R set and just its own parts, up to a fast reply', async () => {
    const { peer, connection } = await meet();
    const replies = connection.send(Draft.for('list')()).responses();
    const { id: parent } = await peer.whole(0);
    peer.send(wire.head({ parent, stream: true }), wire.stream('s'), wire.STREAM_END);
    peer.send(wire.whole({ parent }, 'p'));
    peer.send(wire.head({ parent, files: [{ name: 'f', size: 1 }] }), wire.file(0, 'f'), wire.fileEnd(0));
    peer.send(wire.fastReply(parent, 4095));
    const seen = [];
    for await (const reply of replies) seen.push(typeof reply === 'number' ? reply : await contents(reply));
    expect(seen).toEqual([['', 's'], ['p', null], ['', null, 'f'], 4095]);
  });

  test('ignores replies to an unknown id', async () => {
    const { peer, errors } = await meet((message) => message.accept());
    const [parent, id] = [randomUUID(), randomUUID()];
    peer.send(wire.fastReply(parent, 0), wire.whole({ parent, stream: true }, 'p'), wire.stream('s'), wire.STREAM_END);
    peer.send(wire.head({ id }));
    expect(await peer.codeFor(id)).toBe(0);
    expect(errors).toEqual([]);
  });

  test('writes no reply to a one-way message', async () => {
    const { peer } = await meet((message) => [message.respond({ data: 'x' }), message.fastReply(16)]);
    const id = randomUUID();
    peer.send(wire.head({ reply: false }), wire.head({ id }));
    await peer.codeFor(id);
    expect(peer.fastReplies).toEqual([{ id, code: 16 }]);
    expect(peer.messages.map((response) => response.parent)).toEqual([id]);
  });

  test('fails an aborted message alone, and takes the next on its channel', async () => {
    const messages: Message[] = [];
    const { peer } = await meet((message) => messages.push(message));
    peer.send(wire.head({ size: 9 }), wire.data('part'));
    const { signal } = await until(() => messages[0]);
    peer.send(wire.ABORT, wire.whole({}, 'next'));
    await expect(messages[0].dataBuffer()).rejects.toMatchObject({ code: 'ABORTED' });
    expect(signal.aborted).toBe(true);
    expect(await text((await until(() => messages[1])).data)).toBe('next');
  });

  test.each([
    { error: new RemoteError('GONE', 'It is gone'), code: 1 },
    { error: new RemoteError('UNAUTHORIZED', 'Who are you?'), code: 3 },
    { error: new Error('A secret'), code: 5 },
  ])('answers "$error.message" with the code $code', async ({ error, code }) => {
    const { peer } = await meet(() => Promise.reject(error));
    const id = randomUUID();
    peer.send(wire.head({ id }));
    expect(await peer.codeFor(id)).toBe(code);
  });

  test('drops the rest of a refused message, though it cannot stop it', async () => {
    const { peer } = await meet((message) => message.reject(), {}, { maxBufferedBytes: MiB });
    const id = randomUUID();
    peer.send(wire.whole({}, Buffer.alloc(4 * MiB)), wire.head({ id }));
    expect(await peer.codeFor(id)).toBe(1);
  });

  test('stops reading while a reader is paused, and loses nothing', async () => {
    const messages: Message[] = [];
    const { peer, connection } = await meet((message) => messages.push(message), {}, { maxBufferedBytes: MiB });
    const bytes = randomBytes(8 * MiB);
    peer.send(wire.head({ stream: true }), wire.stream(bytes), wire.STREAM_END);
    await until(() => connection.stats.bytesReceived > MiB);
    expect(await steady(() => connection.stats.bytesReceived)).toBeLessThan(2 * MiB);
    expect((await buffer(messages[0].stream ?? expect.fail())).equals(bytes)).toBe(true);
  });

  test('discards an unread file that holds up the part being read', async () => {
    const messages: Message[] = [];
    const { peer } = await meet((message) => messages.push(message), {}, { maxBufferedBytes: MiB, unreadTimeout: 300 });
    peer.send(wire.head({ size: 2, files: [{ name: 'f', size: 4 * MiB }] }));
    peer.send(wire.file(0, Buffer.alloc(4 * MiB)), wire.fileEnd(0), wire.data('hi'));
    const message = await until(() => messages[0]);
    expect(String(await message.dataBuffer())).toBe('hi');
    await expect(buffer(message.files()[0])).rejects.toMatchObject({ code: 'DISCARDED' });
  });

  test('streams both ways at once', async () => {
    const { peer } = await meet((message) => message.stream?.pipe(message.respond({}, true).stream));
    peer.send(wire.head({ stream: true }), wire.stream('one'));
    await until(() => bytesOf(peer.messages[0]?.stream).length > 0);
    peer.send(wire.stream(''), wire.stream('two'), wire.STREAM_END);
    expect(textOf((await peer.whole(0)).stream)).toBe('onetwo');
  });

  test('after its GoAway, sends no new message but still serves and takes replies', async () => {
    const { peer, connection } = await meet((message) => message.accept());
    const earlier = connection.send(Draft.for('earlier')());
    await peer.whole(0);
    const id = randomUUID();
    peer.send(wire.GO_AWAY, wire.head({ id }));
    expect(await peer.codeFor(id)).toBe(0);
    await expect(connection.pass(Draft.for('later')())).rejects.toMatchObject({ maybeHandled: false });
    peer.send(wire.fastReply(String(earlier.id), 0));
    expect(await earlier.response()).toBe(0);
  });

  test('bears four times as much silence as from an extended peer, and no more', async () => {
    const started = performance.now();
    const { peer, errors } = await meet(undefined, {}, { deadPeerTimeout: 120 });
    await peer.closed;
    expect(performance.now() - started).toBeGreaterThan(3 * 120);
    expect(errors).toMatchObject([{ code: 'CONNECTION_CLOSED', message: expect.stringContaining('480 ms') }]);
    expect(peer.heartbeats).toBeGreaterThan(0);
  });
});
