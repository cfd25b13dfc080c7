import { unpack } from 'msgpackr';
import { FastReply, type Message, MessageHandler, msgpackCodec, ResponseDraft } from 'sockety';
import { expect, test } from 'vitest';
import { dial, pair } from '../support/connections.js';
import { codeOf, drafts, inbox, readAll } from '../support/traffic.js';

async function deliver(data: unknown) {
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  void client.pass(drafts.value({ data }));
  return (await next()).msgpack();
}

class Point {
  x = 1;
}

test.each<[string, unknown]>([
  ['undefined', undefined],
  ['undefined inside', { a: undefined, b: [undefined] }],
  ['null, booleans and text', [null, true, false, 'é한😀']],
  ['numbers', [0, -0, -1, 0.1, 2 ** 53, Number.NaN, Number.NEGATIVE_INFINITY]],
  ['BigInt', [5n, -(2n ** 63n), 2n ** 80n]],
  ['Date', [new Date(1234), new Date(-1), new Date('3000-01-01')]],
  ['Map', new Map<unknown, number>().set('4', 1).set(4, 2).set({}, 3)],
  ['Set', new Set([1, 'a'])],
  ['Buffer', Buffer.from([1, 2])],
  ['typed arrays', [Uint8Array.of(1), Float64Array.of(0.1), Int16Array.of(9, 1, 2).subarray(1), BigInt64Array.of(1n)]],
  ['ArrayBuffer', Uint8Array.of(1, 2).buffer],
  ['RegExp', /a/g],
])('MessagePack keeps %s', async (_name, value) => {
  expect(await deliver(value)).toStrictEqual(value);
});

test.each<[string, unknown, unknown]>([
  ['an instance into an object', new Point(), { x: 1 }],
  ['an instance with toJSON into its result', new URL('http://localhost/'), 'http://localhost/'],
])('MessagePack turns %s', async (_name, value, result) => {
  expect(await deliver(value)).toStrictEqual(result);
});

test('MessagePack keeps 70,000 keys', async () => {
  const value = Object.fromEntries(Array.from({ length: 70_000 }, (_, i) => [`key${i}`, i]));
  expect(JSON.stringify(await deliver(value))).toBe(JSON.stringify(value));
});

test('MessagePack keeps the type, message, cause and properties of an Error', async () => {
  const error = await deliver(Object.assign(new TypeError('text', { cause: 1 }), { code: 'KEPT' }));
  expect(error).toBeInstanceOf(TypeError);
  expect(error).toMatchObject({ message: 'text', cause: 1, code: 'KEPT' });
});

test('MessagePack keeps a __proto__ key as data, and pollutes nothing', async () => {
  const result = await deliver(JSON.parse('{"__proto__": {"admin": true}}'));
  expect(Object.entries(result as object)).toStrictEqual([['__proto__', { admin: true }]]);
  expect(result).not.toHaveProperty('admin');
  expect({}).not.toHaveProperty('admin');
});

const cycle: unknown[] = [];
cycle.push(cycle);

test.each([
  ['a symbol', Symbol('a'), 'MISUSE'],
  ['a function', { method() {} }, 'MISUSE'],
  ['a cycle', cycle, 'MISUSE'],
  ['a Promise', { rows: [Promise.resolve()] }, 'MISUSE'],
])('%s cannot be sent, which fails that call alone', async (_name, value, code) => {
  const { client } = await pair(new MessageHandler().rpc('echo', (input) => input));
  const calls = [client.call('echo', { a: 1 }), codeOf(client.call('echo', value)), client.call('echo', { b: 2 })];
  expect(await Promise.all(calls)).toEqual([{ a: 1 }, code, { b: 2 }]);
});

test.each([
  ['is not MessagePack', Buffer.from('{"json": true}')],
  ['is the one byte that MessagePack never uses', Buffer.from([0xc1])],
  ['is empty', Buffer.alloc(0)],
  ['declares 4 billion elements', Buffer.from('ddffffffff', 'hex')],
  ['declares 4 billion keys', Buffer.from('dfffffffff', 'hex')],
  ['declares 4 billion bytes', Buffer.from('c6ffffffff', 'hex')],
])("a payload that %s fails that read, and a handler's caller gets BadRequest", async (_name, data) => {
  const { client, errors } = await pair(
    new MessageHandler().action('test', (message) => message.msgpack().then(() => FastReply.Accept)),
  );
  expect(await client.send(drafts.data({ data })).response()).toBe(FastReply.BadRequest);
  expect(errors).toMatchObject([{ code: 'BAD_PAYLOAD' }]);
  expect(await client.send(drafts.value({ data: { a: [1] } })).response()).toBe(FastReply.Accept);
});

test('a payload past a limit of decoding fails that call alone, and names the limit', async () => {
  const { client } = await pair(new MessageHandler().rpc('test', (input) => input));
  const data = Buffer.alloc(100_001, 0x91).fill(0, 100_000);
  await expect(client.send(drafts.data({ data })).response()).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
  expect(await client.call('test', [1])).toEqual([1]);
});

const page = (count: number) => Array.from({ length: count }, (_, id) => ({ id, someLongKey: 'x', owner: { id } }));

test('keys are sent once for each connection, and a value that is read late or out of order is still right', async () => {
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  const values = [page(100), { other: 1 }, page(100), page(30_000)];
  for (const data of values.slice(0, 3)) await client.pass(drafts.value({ data }));
  expect(client.stats.bytesSent).toBeLessThan(msgpackCodec.encode(page(100)).length);
  void client.pass(drafts.value({ data: values[3] }));
  const messages = [await next(), await next(), await next(), await next()];
  for (const i of [3, 2, 0, 1]) expect(await messages[i].msgpack()).toStrictEqual(values[i]);
});

test('the bytes of a payload whose keys were left out are plain MessagePack to the program', async () => {
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  void client.pass(drafts.value({ data: page(3) }));
  const message = await next();
  const bytes = await message.dataBuffer();
  expect([unpack(Buffer.from(bytes)), message.dataSize, await readAll(message.data)]).toEqual([
    page(3),
    bytes.length,
    bytes,
  ]);
});

test("one peer's keys are never sent to another", async () => {
  const reply = new ResponseDraft().msgpack();
  const echo = async (message: Message) => void message.respond(reply({ data: await message.msgpack() }));
  const { client, port } = await pair(echo);
  await client.call('a', { ['s'.repeat(1000)]: 1 });
  const other = dial(port);
  expect(await other.call('a', { plain: 1 })).toEqual({ plain: 1 });
  expect(other.stats.bytesReceived).toBeLessThan(200);
});
