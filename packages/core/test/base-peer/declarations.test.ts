import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { Draft, type Message } from 'sockety';
import { describe, expect, test } from 'vitest';
import { temporaryFolder } from '../support/folders.js';
import { until, withRawClient } from '../support/raw-peer.js';
import * as wire from '../support/wire.js';

const HUGE = 2 ** 48 - 1;

describe.each([
  { peer: 'a base', extended: false },
  { peer: 'an extended', extended: true },
])('$peer peer', (raw) => {
  /** Sends a head, and gives the message that it became. */
  async function receive(fields: wire.HeadFields) {
    const messages: Message[] = [];
    const met = await withRawClient((message) => messages.push(message), raw);
    met.peer.send(wire.head(fields));
    return { ...met, message: await until(() => messages[0]) };
  }

  test.each([
    { what: 'more than it declared', rest: wire.file(0, '345'), code: 'PROTOCOL_ERROR', why: '1 bytes more' },
    { what: 'less than it declared', rest: wire.fileEnd(0), code: 'PROTOCOL_ERROR', why: '2 bytes short' },
    { what: 'half and aborts', rest: wire.ABORT, code: 'ABORTED', why: 'aborted' },
    { what: 'half and hangs up', rest: wire.join(), code: 'CONNECTION_CLOSED', why: 'closed' },
    { what: 'all but the end', rest: wire.file(0, '34'), code: 'CONNECTION_CLOSED', why: 'closed' },
  ])('that sends $what leaves no file', async ({ rest, code, why }) => {
    const folder = temporaryFolder();
    const { peer, message } = await receive({ files: [{ name: 'f', size: 4 }] });
    const saved = message.files()[0].saveTo(folder);
    peer.send(wire.file(0, '12'));
    await until(() => readdirSync(folder).length > 0);
    peer.socket.end(rest);
    await expect(saved).rejects.toMatchObject({ code, message: expect.stringContaining(why) });
    expect(readdirSync(folder)).toEqual([]);
  });

  test.each([
    { what: 'more', rest: wire.data('345') },
    { what: 'less', rest: wire.head() },
  ])('that sends $what payload than it declared fails the read', async ({ rest }) => {
    const { peer, message } = await receive({ size: 4 });
    peer.send(wire.data('12'), rest);
    await expect(message.dataBuffer()).rejects.toMatchObject({ code: 'PROTOCOL_ERROR' });
  });

  test('cannot get a hostile file name to a handler, and loses only that message', async () => {
    const hostile = ['../x', 'a/../../x', '/etc/x', '..\\x', '\\\\host\\x', 'C:x', 'a\0b', '..', '.', ''];
    const proper = ['żółć.txt', 'with space', 'a/b.txt', '..dots', 'a..b'];
    const seen: string[] = [];
    const { peer, errors } = await withRawClient((message) => {
      seen.push(message.files()[1].name);
      message.accept();
    }, raw);
    for (const name of [...hostile, ...proper]) {
      const files = ['fine', name].map((name) => ({ name, size: 1 }));
      peer.send(wire.head({ files }), ...[0, 1].flatMap((index) => [wire.file(index, 'x'), wire.fileEnd(index)]));
    }
    await until(() => peer.fastReplies.filter(({ code }) => code === 0).length === proper.length);
    expect(seen).toEqual(proper);
    expect(errors).toMatchObject(hostile.map(() => ({ code: 'BAD_FILE_NAME' })));
    const refusals = raw.extended ? peer.extensionsOf('failure') : peer.fastReplies.filter(({ code }) => code === 4);
    expect(refusals).toHaveLength(hostile.length);
  });

  test('cannot get one to a caller either', async () => {
    const { peer, connection } = await withRawClient(undefined, raw);
    const request = connection.send(Draft.for('download')());
    peer.send(wire.head({ parent: String(request.id), files: [{ name: '../x', size: 0 }] }), wire.fileEnd(0));
    await expect(request.response()).rejects.toMatchObject({ code: 'BAD_FILE_NAME' });
  });

  test('that declares 2^48-1 bytes of payload is refused at once by a reader that collects', async () => {
    const { peer, connection } = await withRawClient((message) => message.dataBuffer(), raw);
    const id = randomUUID();
    peer.send(wire.head({ id, size: HUGE }));
    if (raw.extended) expect(String(await until(() => peer.extensionsOf('failure')[0]))).toContain('maxPayloadSize');
    else expect(await peer.codeFor(id)).toBe(4);
    expect(connection.state).toBe('open');
  });

  test('that declares huge parts and stalls has them discarded, if nobody reads them', async () => {
    const failures: Error[] = [];
    const listener = (message: Message) => message.files()[0].on('error', (error) => failures.push(error));
    const { peer } = await withRawClient(listener, raw, { unreadTimeout: 20 });
    peer.send(wire.head({ size: HUGE, files: [{ name: 'f', size: HUGE }] }));
    await until(() => failures[0]);
    expect(failures).toMatchObject([{ code: 'DISCARDED', message: expect.stringContaining('unreadTimeout') }]);
  });

  test('that declares large payloads and stalls gets no memory, and a timeout', async () => {
    const reads: Promise<Buffer>[] = [];
    const { peer, connection } = await withRawClient((message) => reads.push(message.dataBuffer()), raw, {
      deadPeerTimeout: raw.extended ? 800 : 200,
    });
    const before = process.memoryUsage().arrayBuffers;
    const size = 60 * 1024 * 1024;
    peer.send(wire.repeat(20, (number) => wire.join(wire.channel(number), wire.head({ size }), wire.data('xx'))));
    await until(() => reads.length === 20 || connection.state === 'closed');
    expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(size);
    await expect(Promise.all(reads)).rejects.toThrow('deadPeerTimeout');
  });

  test.each([
    { what: '16 million files', bytes: `21 17 30 ${'00'.repeat(17)} ffffff 0000`, limit: 'maxFiles' },
    { what: '4 GiB of head', bytes: '2d ffffffff', limit: 'maxHeadSize' },
  ])('that declares $what is closed at once', async ({ bytes, limit }) => {
    const { peer, errors } = await withRawClient(undefined, raw);
    peer.send(wire.hex(bytes));
    await peer.closed;
    expect(errors).toMatchObject([{ code: 'LIMIT_EXCEEDED', message: expect.stringContaining(limit) }]);
  });
});
