// A RawPeer fails any test in which it is sent an extension packet, or anything else that a base peer cannot take.
import { randomBytes, randomUUID } from 'node:crypto';
import { PassThrough } from 'node:stream';
import { Draft, FileTransfer, type Message } from 'sockety';
import { describe, expect, test } from 'vitest';
import { ROLES, until, withRawServer } from '../support/raw-peer.js';
import { bytesOf, textOf } from '../support/raw-reader.js';
import * as wire from '../support/wire.js';

const MiB = 1024 * 1024;
const plain = Draft.for('plain')();
const withData = Draft.for('data').data();
const withFiles = Draft.for('files').files();
const withStream = Draft.for('stream').stream()();

describe.each(ROLES)('our $role, sending to a base peer', ({ meet }) => {
  test('sends a message with every part', async () => {
    const { peer, connection } = await meet();
    const files = [FileTransfer.buffer(Buffer.from('file'), 'é/f.txt'), FileTransfer.buffer(Buffer.alloc(0), 'empty')];
    const request = connection.send(Draft.for('é한😀').data().files().stream()({ data: 'payload', files }));
    request.stream.write('');
    request.stream.end('stream');
    const message = await peer.whole(0);
    expect(message).toMatchObject({ id: String(request.id), action: 'é한😀', reply: true });
    expect(message.files.map((file) => file.name)).toEqual(['é/f.txt', 'empty']);
    expect([message.payload, message.stream, ...message.files].map(textOf)).toEqual(['payload', 'stream', 'file', '']);
    peer.send(wire.fastReply(message.id, 15));
    expect(await request.response()).toBe(15);
  });

  test('sends payloads of every width in order, and no Data packet for an empty one', async () => {
    const { peer, connection } = await meet();
    const payloads = [0, 1, 255, 256, 65_535, 65_536, MiB].map((size) => randomBytes(size));
    await Promise.all(payloads.map((data) => connection.pass(withData({ data }))));
    for (const [number, data] of payloads.entries()) {
      const { payload, reply } = await peer.whole(number);
      expect([reply, bytesOf(payload).equals(data)]).toEqual([false, true]);
    }
    expect(peer.messages[0].payload.chunks).toEqual([]);
  });

  test('needs no credit for a large file, and keeps its packets under 16 MiB', async () => {
    const { peer, connection } = await meet();
    const bytes = randomBytes(17 * MiB);
    await connection.pass(withFiles({ files: [FileTransfer.buffer(bytes, 'big')] }));
    expect(bytesOf((await peer.whole(0)).files[0]).equals(bytes)).toBe(true);
  });

  test('needs no budget for many messages', async () => {
    const { peer, connection } = await meet();
    await Promise.all(Array.from({ length: 17_000 }, () => connection.pass(plain)));
    expect((await peer.whole(16_999)).action).toBe('plain');
  });

  test('writes a long head as one packet', async () => {
    const { peer, connection } = await meet();
    const names = Array.from({ length: 300 }, (_, index) => String(index).padEnd(1000, 'x'));
    await connection.pass(withFiles({ files: names.map((name) => FileTransfer.buffer(Buffer.from(name), name)) }));
    const { files } = await peer.whole(0);
    expect(files.map((file) => file.name)).toEqual(names);
    expect(files.map(textOf)).toEqual(names);
  });

  test('never uses a channel again after a cancel or a failed source has aborted it', async () => {
    const { peer, connection } = await meet();
    const source = new PassThrough();
    const cancelled = connection.send(withStream);
    const failed = connection.send(withFiles({ files: [FileTransfer.stream(source, 9, 'short')] }));
    await until(() => peer.messages[1]);
    cancelled.cancel();
    source.end('part');
    await expect(cancelled.response()).rejects.toMatchObject({ code: 'CANCELLED' });
    await expect(failed.response()).rejects.toMatchObject({ code: 'SOURCE_FAILED' });
    await connection.pass(plain);
    await peer.whole(2);
    expect(peer.messages.map((message) => message.aborted)).toEqual([true, true, false]);
    expect(new Set(peer.messages.map((message) => message.channel)).size).toBe(3);
  });

  test('times out and cancels locally, and ignores the late replies', async () => {
    const { peer, connection, errors } = await meet();
    await connection.ready();
    const timed = connection.send(plain, { timeout: 20 });
    const cancelled = connection.send(plain);
    await peer.whole(1);
    cancelled.cancel();
    await expect(timed.response()).rejects.toMatchObject({ code: 'TIMEOUT', maybeHandled: true });
    await expect(cancelled.response()).rejects.toMatchObject({ code: 'CANCELLED', maybeHandled: true });
    const later = connection.send(plain);
    await peer.whole(2);
    for (const { id } of peer.messages) peer.send(wire.fastReply(id, 0));
    expect(await later.response()).toBe(0);
    expect(errors).toEqual([]);
  });

  test('refuses metadata and ping, leaves out hints, and goes on', async () => {
    const { peer, connection } = await meet();
    await expect(connection.send(plain, { metadata: { key: 'value' } }).response()).rejects.toMatchObject({
      code: 'UNSUPPORTED',
      message: expect.stringContaining('metadata'),
      maybeHandled: false,
    });
    await expect(connection.ping()).rejects.toMatchObject({ code: 'UNSUPPORTED' });
    await connection.pass(withData({ data: 'hinted' }), { hints: { key: 'value' } });
    expect(textOf((await peer.whole(0)).payload)).toBe('hinted');
  });

  test('close() says GoAway, finishes the work in both directions, and then hangs up', async () => {
    const messages: Message[] = [];
    const { peer, connection, errors } = await meet((message) => messages.push(message));
    const id = randomUUID();
    const request = connection.send(plain);
    peer.send(wire.head({ id }));
    await until(() => messages[0]);
    const closed = connection.close();
    await until(() => peer.goAways === 1);
    peer.send(wire.fastReply(String(request.id), 0));
    expect(await request.response()).toBe(0);
    await messages[0].accept();
    await Promise.all([closed, peer.closed]);
    expect(peer.fastReplies).toEqual([{ id, code: 0 }]);
    expect(errors).toEqual([]);
  });

  test('fails its calls when the peer hangs up, as possibly handled', async () => {
    const { peer, connection } = await meet();
    const request = connection.send(plain);
    await peer.whole(0);
    peer.socket.end();
    await expect(request.response()).rejects.toMatchObject({ code: 'CONNECTION_CLOSED', maybeHandled: true });
  });

  test.each([1, 2])('fits all its messages and responses into %i channels', async (channels) => {
    const data = randomBytes(MiB);
    const { peer, connection } = await meet((message) => message.respond({ data }), { channels });
    peer.send(wire.head(), wire.head());
    for (let round = 0; round < 3; round++) {
      connection.send(withStream).stream.end(data);
      connection.send(withFiles({ files: [FileTransfer.buffer(data, 'file')] }));
      connection.send(withData({ data }));
    }
    for (let number = 0; number < 11; number++) {
      const { payload, stream, files } = await peer.whole(number);
      expect(bytesOf(stream ?? files[0] ?? payload).equals(data)).toBe(true);
    }
  });

  test('with one channel, a message waits for an open stream, and a fast reply does not', async () => {
    const { peer, connection } = await meet((message) => message.accept(), { channels: 1 });
    const { stream } = connection.send(withStream);
    const waiting = connection.pass(plain);
    const id = randomUUID();
    peer.send(wire.head({ id }));
    await peer.codeFor(id);
    expect(peer.messages).toHaveLength(1);
    stream.end();
    await waiting;
    expect((await peer.whole(1)).action).toBe('plain');
  });

  test('with two channels, one stays free for small messages', async () => {
    const { peer, connection } = await meet(undefined, { channels: 2 });
    connection.send(withStream);
    connection.send(withStream);
    await connection.pass(plain);
    expect((await peer.whole(1)).action).toBe('plain');
  });

  test('closes once aborts have used up the channels, and fails what waited as never handled', async () => {
    const { peer, connection } = await meet(undefined, { channels: 2 });
    const requests = [0, 1, 2].map(() => connection.send(withStream));
    for (const number of [0, 1]) {
      await until(() => peer.messages[number]);
      requests[number].cancel();
    }
    await expect(requests[2].response()).rejects.toMatchObject({ code: 'CONNECTION_CLOSED', maybeHandled: false });
    await peer.closed;
  });
});

test('credentials for a base server fail with a clear error, and nothing is sent', async () => {
  const { peer, connection } = await withRawServer(undefined, { opening: Buffer.alloc(0) }, { credentials: 'secret' });
  const queued = connection.pass(plain);
  peer.send(wire.header(4096));
  const refusal = { code: 'UNSUPPORTED', message: expect.stringContaining('credentials'), maybeHandled: false };
  await expect(queued).rejects.toMatchObject(refusal);
  await expect(connection.ready()).rejects.toMatchObject(refusal);
  await peer.closed;
  expect(peer.messages).toEqual([]);
});
