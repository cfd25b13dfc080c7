import { FastReply, MessageHandler } from 'sockety';
import { expect, test } from 'vitest';
import { pair } from '../support/connections.js';
import { codeOf, drafts, inbox } from '../support/traffic.js';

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
  ['numbers', [0, -1, 0.1, 2 ** 53, Number.NaN, Number.NEGATIVE_INFINITY]],
  ['BigInt', [5n, -(2n ** 63n), 2n ** 80n]],
  ['Date', [new Date(1234), new Date(-1), new Date('3000-01-01')]],
  ['Set', new Set([1, 'a'])],
  ['Buffer', Buffer.from([1, 2])],
  ['typed arrays', [Uint8Array.of(1), Float64Array.of(0.1), Int16Array.of(9, 1, 2).subarray(1), BigInt64Array.of(1n)]],
  ['ArrayBuffer', Uint8Array.of(1, 2).buffer],
  ['RegExp', /a/g],
])('MessagePack keeps %s', async (_name, value) => {
  expect(await deliver(value)).toStrictEqual(value);
});

test.each<[string, unknown, unknown]>([
  ['a Map into an object', new Map().set('a', 1).set(2, 3), { a: 1, 2: 3 }],
  ['an instance into an object', new Point(), { x: 1 }],
  ['an instance with toJSON into its result', new URL('http://localhost/'), 'http://localhost/'],
  ['-0 into 0', -0, 0],
])('MessagePack turns %s', async (_name, value, result) => {
  expect(await deliver(value)).toStrictEqual(result);
});

test('MessagePack keeps 70,000 keys', async () => {
  const value = Object.fromEntries(Array.from({ length: 70_000 }, (_, i) => [`key${i}`, i]));
  expect(JSON.stringify(await deliver(value))).toBe(JSON.stringify(value));
});

test('MessagePack keeps the type, message and cause of an Error', async () => {
  const error = await deliver(Object.assign(new TypeError('text', { cause: 1 }), { code: 'LOST' }));
  expect(error).toBeInstanceOf(TypeError);
  expect(error).toMatchObject({ message: 'text', cause: 1 });
  expect(error).not.toHaveProperty('code');
});

test('MessagePack renames a __proto__ key, and pollutes nothing', async () => {
  const result = await deliver(JSON.parse('{"__proto__": {"admin": true}}'));
  expect(result).toStrictEqual({ __proto_: { admin: true } });
  expect(result).not.toHaveProperty('admin');
  expect({}).not.toHaveProperty('admin');
});

const cycle: unknown[] = [];
cycle.push(cycle);

test.each([
  ['a symbol', Symbol('a'), 'MISUSE'],
  ['a function', { method() {} }, 'MISUSE'],
  ['a cycle', cycle, 'MISUSE'],
  ['a Map with an object as a key', new Map([[{}, 1]]), 'BAD_REQUEST'],
])('%s cannot be sent, which fails that call alone', async (_name, value, code) => {
  const { client } = await pair(new MessageHandler().rpc('echo', (input) => input));
  const calls = [client.call('echo', { a: 1 }), codeOf(client.call('echo', value)), client.call('echo', { b: 2 })];
  expect(await Promise.all(calls)).toEqual([{ a: 1 }, code, { b: 2 }]);
});

test.each([
  ['is not MessagePack', Buffer.from('{"json": true}')],
  ['is the one byte that MessagePack never uses', Buffer.from([0xc1])],
  ['is empty', Buffer.alloc(0)],
  ['nests 100,000 deep', Buffer.alloc(100_001, 0x91).fill(0, 100_000)],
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
