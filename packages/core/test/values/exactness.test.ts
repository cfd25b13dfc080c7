import { deepStrictEqual } from 'node:assert';
import { PassThrough } from 'node:stream';
import { runInNewContext } from 'node:vm';
import { decode } from '@msgpack/msgpack';
import { FileTransfer } from 'sockety';
import { expect, test } from 'vitest';
import { pack } from '../../src/values/index.js';
import { failure, hex, Link, read, released, roundTrip, times } from './support.js';

const many = times(70_000, (i) => [`key${i}`, i] as const);

test.each<[string, unknown]>([
  ['a Map with the keys 4 and "4"', new Map<unknown, number>().set('4', 1).set(4, 2).set({ a: 1 }, 3)],
  ['Maps that look like objects', [new Map(), new Map([['a', 1]]), new Map(many)]],
  ['an object of 70,000 keys', Object.fromEntries(many)],
  ['numbers', [-0, Number.NaN, -Infinity, 2 ** 32, 2 ** 32 - 1, -(2 ** 31) - 1, 63, 64, 127, 128]],
  ['BigInts', [0n, 5n, 2n ** 40n, -(2n ** 63n), -(2n ** 63n) - 1n, 2n ** 64n - 1n, 2n ** 64n, -(2n ** 71n)]],
  ['gaps', Object.assign(new Array(4), { 1: undefined, 2: 64 })],
  ['the key __proto__', JSON.parse('{"a": 1, "__proto__": {"admin": true}}')],
  ['U+FFFD itself', `${'x'.repeat(100)}\ufffd`],
  ['an Error with properties', Object.assign(new TypeError('text', { cause: new Error('why') }), { code: 'E' })],
  ['an Error that was given a name and a cause', Object.assign(new Error('text'), { name: 'Mine', cause: 1 })],
  ['an AggregateError', new AggregateError([new Error('one')], 'all')],
  ['part of a buffer', [Int16Array.of(9, 1, 2).subarray(1), Uint8Array.of(1, 2).buffer, Buffer.alloc(70_000, 1)]],
])('%s arrives equal', (_name, value) => {
  deepStrictEqual(roundTrip(value), value);
  deepStrictEqual(new Link().send({ value }), { value });
});

test("an invalid Date, and an Error's cause and errors, arrive", () => {
  expect((roundTrip(new Date(Number.NaN)) as Date).getTime()).toBeNaN();
  const error = roundTrip(new AggregateError([1], 'all', { cause: 2 }));
  expect(error).toBeInstanceOf(AggregateError);
  expect(error).toMatchObject({ errors: [1], cause: 2 });
});

class Point {
  x = 1;
}
class Secret {
  #amount = 5;
  read() {
    return this.#amount;
  }
}

test.each<[string, unknown, unknown]>([
  ['an instance', [new Point(), new Point()], [{ x: 1 }, { x: 1 }]],
  ['an instance with no state', new (class {})(), {}],
  ['an instance with toJSON', new URL('http://localhost/'), 'http://localhost/'],
  ['one instance with toJSON', [new Point(), Object.assign(new Point(), { toJSON: () => 7 })], [{ x: 1 }, 7]],
  ['an object with no prototype', Object.assign(Object.create(null), { a: 1 }), { a: 1 }],
  ['an object that inherits', Object.assign(Object.create({ b: 2 }), { a: 1 }), { a: 1 }],
  ['a subclass of Array', class extends Array {}.of(1), [1]],
  ['a subclass of Set', new (class extends Set {})([1]), new Set([1])],
  ['a subclass of Date', new (class extends Date {})(5), new Date(5)],
  ['a subclass of Map with toJSON', Object.assign(new (class extends Map {})(), { toJSON: () => 1 }), 1],
])('%s arrives as its data', (_name, value, result) => {
  deepStrictEqual(new Link().send(value), result);
});

test('values from another realm arrive as from this one', () => {
  const source = `[{ a: [1] }, {}, new Map([[1, 2]]), new Set([1]), new Date(5), /a/g, new TypeError('x'),
    Uint8Array.of(1), new ArrayBuffer(2), new DataView(new ArrayBuffer(1))]`;
  deepStrictEqual(roundTrip(runInNewContext(source)), new Function(`return ${source}`)());
});

test.each<[string, unknown, string]>([
  ['a function', () => 1, 'it is a function'],
  ['a symbol', Symbol(), 'it is a symbol'],
  ['a Promise', Promise.resolve(), 'it is a Promise'],
  ['a Promise from another realm', runInNewContext('Promise.resolve()'), 'it is a Promise'],
  ['a file to send', FileTransfer.buffer('a', 'a.txt'), 'it is a FileTransfer'],
  ['a Blob', new Blob(['a']), 'it is a Blob'],
  ['URLSearchParams', new URLSearchParams('a=1'), 'it is a URLSearchParams'],
  ['Headers', new Headers({ a: '1' }), 'Headers'],
  ['a stream', new PassThrough(), 'it is a PassThrough'],
  ['a web stream', new WritableStream(), 'it is a WritableStream'],
  ['a WeakMap', new WeakMap(), 'it is a WeakMap'],
  ['an iterator', [1].values(), 'Iterator'],
  ['an AbortSignal', new AbortController().signal, 'it is an AbortSignal'],
  ['a boxed string', Object('a'), 'it is a String'],
  ['a boxed number', Object(1), 'it is a Number'],
  ['a SharedArrayBuffer', new SharedArrayBuffer(1), 'it is a SharedArrayBuffer'],
  ['a subclass of Map', new (class Cache extends Map {})(), 'it is a Cache, a subclass of Map'],
  ['an instance with only private fields', new Secret(), 'it is a Secret'],
  ['half of a surrogate pair', '😀'.slice(1), 'half of a surrogate pair'],
  ['the same in a long text', `${'é'.repeat(5000)}\ud800`, 'half of a surrogate pair'],
  ['a huge BigInt', 1n << 2_000_000n, 'a BigInt of more than'],
])('%s is refused with its path', (_name, file, reason) => {
  const error = failure(() => pack({ rows: [1, 2, 3, { id: 1, file }] }, new Link().sent, 'input'));
  expect(error.code).toBe('MISUSE');
  expect(error.message).toMatch(/^input\.rows\[3\]\.file cannot be sent: /);
  expect(error.message).toContain(reason);
});

const cycle = { children: [] as unknown[] };
cycle.children.push({ parent: cycle });

test.each<[unknown, string]>([
  [cycle, 'value.children[0].parent cannot be sent: it contains itself'],
  [{ 'a b\n': new Map([['k', Symbol()]]) }, 'value["a b\\n"].get("k") cannot be sent'],
  [new Map([[Symbol(), 1]]), 'value.keys()[0] cannot be sent'],
  [{ '\ud800': 1 }, 'value["\\ud800"] cannot be sent'],
  [new Error('', { cause: Object.assign(new Error(), { retry() {} }) }), 'value.cause.retry cannot be sent'],
  [Object.assign(new Set(), { limit: 1 }), 'value.limit cannot be sent'],
  [Object.assign(class extends Array {}.of(1), { count: 1 }), 'value.count cannot be sent'],
  [Object.defineProperty({}, 'a', { enumerable: true, get: () => JSON.parse('') }), 'value.a cannot be sent: reading'],
])('path %#', (value, message) => {
  expect(failure(() => pack(value)).message).toContain(message);
});

test('a getter runs once, and may pack a large value of its own', () => {
  let runs = 0;
  const value = {
    before: 'text',
    get inner() {
      runs++;
      return [pack(Buffer.alloc(9e6)).bytes.length, released.pack('other').length];
    },
    after: 'more text',
  };
  expect(new Link().send(value)).toEqual({ before: 'text', inner: [9e6 + 5, 6], after: 'more text' });
  expect(runs).toBe(1);
});

test('a draft keeps the value as it was', () => {
  const value = { data: Buffer.from('a'), list: [1] };
  const draft = pack(value);
  value.data[0] = value.list[0] = 0;
  pack('another value');
  expect(read(draft.for('plain').bytes)).toEqual({ data: Buffer.from('a'), list: [1] });
});

test('a released peer reads the marked forms as it always has', () => {
  const value = [new Map([['a', 1]]), new Array(1), Object.assign(new TypeError('text'), { code: 1 })];
  expect(released.unpack(pack(value, 'plain').bytes)).toStrictEqual(released.unpack(released.pack(value)));
  expect(read(released.pack(new TypeError('text', { cause: 1 })))).toMatchObject({ name: 'TypeError', cause: 1 });
});

test('a foreign peer gets standard values for what it would not know', () => {
  const value = [new Error('text'), new Date(Number.NaN), new Array(1), new Map([['a', undefined]])];
  expect(decode(pack(value, 'foreign').bytes)).toEqual([['Error', 'text', null], null, [null], { a: null }]);
});

test("a foreign peer's integers are numbers while that is exact", () => {
  const bytes = hex('94 cf0000000100000000 d3ffffff0000000000 cf0020000000000001 d3ffdfffffffffffff');
  expect(read(bytes, 'foreign')).toEqual([2 ** 32, -(2 ** 40), 2n ** 53n + 1n, -(2n ** 53n) - 1n]);
});
