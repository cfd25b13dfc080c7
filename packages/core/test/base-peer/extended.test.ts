// A scripted peer that speaks the extension holds the library to the specification, and breaks it to see the outcome.
import { randomUUID } from 'node:crypto';
import { Draft, type Message } from 'sockety';
import { describe, expect, test } from 'vitest';
import { pair } from '../support/connections.js';
import { type RawPeer, until, withRawClient } from '../support/raw-peer.js';
import { bytesOf } from '../support/raw-reader.js';
import * as wire from '../support/wire.js';

const MiB = 1024 * 1024;
const EARLY = 256 * 1024;
const BYTE_BUDGET = 8 * MiB;
const MESSAGE_BUDGET = 16_384;

const plain = Draft.for('plain')();
const withData = Draft.for('data').data();
const never = () => new Promise(() => {});
const meet = (listener?: (message: Message) => unknown, options = {}) =>
  withRawClient(listener, { extended: true }, options);

const credit = (head: number, part: number, limit: number) =>
  wire.extension('credit', wire.uint(6, head), wire.uint(4, part), wire.uint(6, limit));
const budget = (bytes: number, messages: number) =>
  wire.extension('budget', wire.uint(4, bytes), wire.uint(4, messages));

/** Streams on channels of their own, which together take the whole byte budget. */
const fillBudget = (fields: wire.HeadFields = {}) =>
  wire.repeat(BYTE_BUDGET / EARLY, (number) =>
    wire.join(wire.channel(number), wire.head({ ...fields, stream: true }), wire.stream(Buffer.alloc(EARLY))),
  );

/** Resolves once the library has read all that was sent, and what it wrote at once in answer has come. */
async function roundTrip(peer: RawPeer) {
  for (const _ of [1, 2]) {
    const pongs = peer.extensionsOf('pong').length;
    peer.send(wire.extension('ping', wire.uint(4, 0)));
    await until(() => peer.extensionsOf('pong').length > pongs);
  }
}

async function expectClosedFor(why: string, { peer, errors }: { peer: RawPeer; errors: Error[] }) {
  await peer.closed;
  expect(errors).toMatchObject([{ code: 'PROTOCOL_ERROR', message: expect.stringContaining(why) }]);
  expect(String(peer.extensionsOf('close')[0])).toContain(why);
}

describe('as a receiver, the library', () => {
  test.each([
    { part: 'payload', head: { size: MiB }, packet: wire.data },
    { part: 'stream', head: { stream: true }, packet: wire.stream },
    { part: 'file', head: { files: [{ name: 'f', size: MiB }] }, packet: (bytes: Buffer) => wire.file(0, bytes) },
  ])('takes the early bytes of a $part, and not one more', async ({ head, packet }) => {
    const met = await meet(never);
    met.peer.send(wire.head(head), packet(Buffer.alloc(EARLY)));
    await roundTrip(met.peer);
    met.peer.send(packet(Buffer.alloc(1)));
    await expectClosedFor('credit', met);
  });

  test('takes all that it gave credit for, and not one more', async () => {
    // A reader that asks once, and takes no more than its buffer holds.
    const met = await meet((message) => message.stream?.read(0));
    met.peer.send(wire.head({ stream: true }));
    const fields = await until(() => met.peer.extensionsOf('credit')[0]);
    expect([fields.readUIntLE(0, 6), fields.readUInt32LE(6)]).toEqual([0, 1]);
    met.peer.send(wire.stream(Buffer.alloc(fields.readUIntLE(10, 6))));
    await roundTrip(met.peer);
    met.peer.send(wire.stream('x'));
    await expectClosedFor('credit', met);
  });

  test('takes the byte budget, and not one more', async () => {
    const met = await meet(never);
    met.peer.send(fillBudget());
    await roundTrip(met.peer);
    met.peer.send(wire.channel(100), wire.whole({}, 'x'));
    await expectClosedFor('bytes than its budget', met);
  });

  test('gives credit to a part that is read while others hold the whole budget', async () => {
    const { peer } = await meet((message) =>
      message.action === 'read' ? message.dataBuffer().then(() => message.accept()) : never(),
    );
    const id = randomUUID();
    peer.send(fillBudget(), wire.channel(100), wire.head({ id, action: 'read', size: 2 }));
    await until(() => peer.extensionsOf('credit')[0]);
    peer.send(wire.data('hi'));
    expect(await peer.codeFor(id)).toBe(0);
  });

  test.each([
    { how: 'refused', listener: (message: Message) => message.reject(), fields: {}, ending: [] },
    { how: 'answer nothing', fields: { parent: randomUUID() }, ending: [] },
    { how: 'aborted', listener: never, fields: {}, ending: [wire.ABORT] },
  ])('returns the budget of messages that were dropped: $how', async ({ listener, fields, ending }) => {
    const { peer } = await meet(listener);
    peer.send(fillBudget(fields));
    peer.send(wire.repeat(BYTE_BUDGET / EARLY, (number) => wire.join(wire.channel(number), ...ending)));
    await roundTrip(peer);
    const returned = peer.extensionsOf('budget').reduce((sum, fields) => sum + fields.readUInt32LE(0), 0);
    expect(returned).toBeGreaterThan(0.75 * BYTE_BUDGET);
    expect(returned).toBeLessThanOrEqual(BYTE_BUDGET);
  });

  test('takes the message budget and not one more, and says which requests it never handled', async () => {
    const met = await meet(never, { maxRunningHandlers: 3 });
    met.peer.send(wire.repeat(MESSAGE_BUDGET, () => wire.head()));
    await roundTrip(met.peer);
    met.peer.send(wire.head());
    await expectClosedFor('messages than its budget', met);
    expect(met.peer.extensionsOf('close')[0].readUIntLE(0, 6)).toBe(3);
  });

  test('refuses a second Hello', async () => {
    const met = await meet();
    met.peer.send(wire.HELLO);
    await expectClosedFor('second Hello', met);
  });

  test('ignores what names an unknown head or id, and what a later version adds', async () => {
    const { peer } = await meet((message) => message.accept());
    const id = randomUUID();
    peer.send(credit(9, 0, MiB), wire.extension('stop', wire.uint(6, 9), wire.uint(4, 0)));
    peer.send(wire.extension('cancel', wire.hex(id), 0, 'later'), wire.extension('release', wire.hex(id)));
    peer.send(wire.hex('f0 02 7f 00'), wire.head({ id }));
    expect(await peer.codeFor(id)).toBe(0);
  });
});

describe('as a sender, the library', () => {
  test('spends no extension packet on a small message', async () => {
    const { peer, connection } = await meet();
    await connection.pass(withData({ data: 'small' }));
    await peer.whole(0);
    expect(peer.extensions.map((packet) => packet.kind)).toEqual(['hello']);
  });

  test('stops after the early bytes, and then at the highest credit for that head', async () => {
    const { peer, connection } = await meet();
    connection.pass(plain);
    connection.send(withData({ data: Buffer.alloc(MiB) }));
    const sent = () => bytesOf(peer.messages[1]?.payload).length;
    await until(() => sent() >= EARLY);
    await roundTrip(peer);
    expect(sent()).toBe(EARLY);
    peer.send(credit(0, 0, MiB), credit(1, 0, EARLY + 10), credit(1, 0, EARLY + 5));
    await roundTrip(peer);
    expect(sent()).toBe(EARLY + 10);
    peer.send(credit(1, 0, MiB));
    await peer.whole(1);
  });

  test('keeps to the byte budget, and goes on when it is returned', async () => {
    const { peer, connection } = await meet();
    const message = withData({ data: Buffer.alloc(EARLY) });
    const all = Promise.all(Array.from({ length: 40 }, () => connection.pass(message)));
    const sent = () => peer.messages.reduce((sum, { payload }) => sum + bytesOf(payload).length, 0);
    await until(() => sent() >= BYTE_BUDGET - MiB);
    await roundTrip(peer);
    expect(sent()).toBeLessThanOrEqual(BYTE_BUDGET);
    peer.send(budget(sent(), 0));
    await all;
  });

  test('keeps to the message budget, which holds up no response', async () => {
    const { peer, connection } = await meet((message) => message.respond({ data: 'x' }));
    for (let i = 0; i < MESSAGE_BUDGET + 5; i++) connection.pass(plain);
    peer.send(wire.head());
    expect((await peer.whole(MESSAGE_BUDGET)).parent).not.toBeNull();
    peer.send(budget(0, 2));
    await roundTrip(peer);
    expect(peer.messages).toHaveLength(MESSAGE_BUDGET + 3);
  });

  test('answers Stop with Cut', async () => {
    const { peer, connection } = await meet();
    const request = connection.send(withData({ data: Buffer.alloc(MiB) }));
    peer.send(wire.extension('stop', wire.uint(6, 0), wire.uint(4, 0)));
    await expect(request.sent()).rejects.toMatchObject({ code: 'DISCARDED' });
    expect(await until(() => peer.extensionsOf('cut')[0])).toEqual(wire.uint(4, 0));
  });

  test('takes the requests from `handled` on as safe to send again', async () => {
    const { peer, connection } = await meet();
    const requests = [0, 1].map(() => connection.send(plain).response());
    await peer.whole(1);
    peer.send(wire.extension('close', wire.uint(6, 1), 0, 0, wire.uint(2, 7), 'TIMEOUT', wire.uint(4, 0)));
    await expect(requests[0]).rejects.toMatchObject({ code: 'TIMEOUT', maybeHandled: true });
    await expect(requests[1]).rejects.toMatchObject({ code: 'TIMEOUT', maybeHandled: false });
  });
});

test('a graceful close serves a request that crossed GoAway, and ends only when both are Done', async () => {
  const { peer, connection, errors } = await meet((message) => message.accept());
  const closed = connection.close();
  await until(() => peer.goAways === 1 && peer.extensionsOf('done').length === 1);
  const id = randomUUID();
  peer.send(wire.head({ id }), wire.GO_AWAY);
  expect(await peer.codeFor(id)).toBe(0);
  peer.send(wire.extension('done'));
  await Promise.all([closed, peer.closed]);
  expect(errors).toEqual([]);
});

test('two of our peers that both send much metadata do not stop reading each other', async () => {
  const accept = (message: Message) => message.accept();
  const { client, accepted } = await pair(accept);
  client.on('message', accept);
  const metadata = { token: 'x'.repeat(60_000) };
  const calls = [client, accepted].flatMap((end) =>
    Array.from({ length: 2000 }, () => end.send(plain, { metadata }).response()),
  );
  expect(new Set(await Promise.all(calls))).toEqual(new Set([0]));
});
