import { afterEach, expect, test } from 'vitest';
import {
  fitValuesToHeap,
  ItemConverter,
  ItemPacker,
  ItemUnpacker,
  NO_ITEM,
  pack,
  unpackCredentials,
} from '../../src/values/index.js';
import { failure, hex, Link, read, repeated, roundTrip, times } from './support.js';

afterEach(() => fitValuesToHeap(Number.POSITIVE_INFINITY));

const nested = (depth: number, wrap: (inner: unknown) => unknown) => times(depth, () => 0).reduce<unknown>(wrap, 1);
const pattern = (source: string, flags: string) => Buffer.concat([hex('d47800'), pack([source, flags], 'plain').bytes]);

test.each<[string, () => Buffer]>([
  ['10 MB of empty maps', () => repeated('80', 1e7)],
  ['10 MB of empty Buffers', () => repeated('c400', 5e6)],
  ['2 MiB of Errors', () => repeated('d46500 93 a0 a0 c0', 300_000)],
  ['objects whose one key needs a thousand slots', () => repeated('81 a431303030 00', 100_000)],
  ['nesting', () => Buffer.alloc(1002, 0x91).fill(0, 1001)],
  ['a costly RegExp', () => pattern('\\p{RGI_Emoji}'.repeat(150), 'iv')],
  ['many RegExps', () => repeated('d47800 92 a161 a0', 100_000)],
  ['a huge BigInt', () => Buffer.concat([hex('c9 00100000 42'), Buffer.alloc(2 ** 20, 1)])],
  ['many long keys', () => pack(new Set(times(300, (i) => `${i}`.padStart(17_000))), 'plain').bytes],
])('%s exceeds a limit', (_name, make) => {
  const bytes = make();
  expect(failure(() => read(bytes)).code).toBe('LIMIT_EXCEEDED');
});

test.each([
  ['nothing', ''],
  ['the unused byte', '91 c1'],
  ['two values', '01 02'],
  ['a cut string', 'a5 61'],
  ['4 billion elements', 'dd ffffffff'],
  ['4 billion bytes', 'c6 ffffffff'],
  ['a reference', 'd6 69 00000001 90'],
  ['bundled strings', 'd6 62 00000005 c0 a0 a0'],
  ['the definition of a record', 'd4 72 40 91 a161 01'],
  ['a tag without its array', 'd4 73 00 01'],
  ['an invalid RegExp', 'd4 78 00 92 a128 a0'],
  ['half of an element', 'c7 02 74 03 00'],
])('%s is a bad payload', (_name, bytes) => {
  expect(failure(() => read(hex(bytes))).code).toBe('BAD_PAYLOAD');
});

test('a million rows pass, on a heap of 512 MiB', () => {
  const { bytes } = pack(
    times(1e6, (id) => ({ id, name: `user ${id}`, score: id / 3, active: true })),
    'plain',
  );
  fitValuesToHeap(512 * 2 ** 20);
  expect(read(bytes)).toHaveLength(1e6);
});

test('new keys weigh more than the same keys again', () => {
  fitValuesToHeap(4 * 2 ** 20);
  expect(roundTrip(times(10_000, () => ({ key: 1 })))).toHaveLength(10_000);
  expect(failure(() => roundTrip(times(10_000, (i) => ({ [`k${i}`]: 1 })))).code).toBe('LIMIT_EXCEEDED');
});

test.each<[string, (inner: unknown) => unknown]>([
  ['objects', (inner) => ({ inner })],
  ['Maps', (inner) => new Map([[1, inner]])],
  ['Sets', (inner) => new Set([inner])],
])('%s nest as deep for the sender as for each reader', (_name, wrap) => {
  const deepest = pack(nested(1000, wrap));
  const link = new Link();
  const again = pack(link.deliver(deepest.for(link.sent)), 'plain');
  expect(again.bytes.equals(deepest.for('plain').bytes)).toBe(true);
  expect(deepest.for('foreign').shapes).toBeNull();
  expect(failure(() => pack(nested(1001, wrap))).message).toMatch(/^value.{1,200}… cannot be sent: it is nested/);
});

test('expansion stops at the size that the caller gives', () => {
  const packed = pack(
    times(1000, () => ({ ['k'.repeat(1000)]: 1 })),
    new Link().sent,
  );
  const { length } = packed.for('plain').bytes;
  expect(packed.for('plain', length).bytes).toHaveLength(length);
  expect(failure(() => packed.for('plain', length - 1)).code).toBe('LIMIT_EXCEEDED');
});

test('credentials are plain data within a small budget', () => {
  const credentials = { token: 'x'.repeat(60_000), key: Buffer.alloc(32), at: new Date(5), scopes: times(200, String) };
  expect(unpackCredentials(pack(credentials, 'plain').bytes)).toEqual(credentials);
  const keys = Object.fromEntries(times(9000, (i) => [`k${i}`, 0]));
  for (const bytes of [pattern('a', ''), pack(new Error(), 'plain').bytes, repeated('80', 60_000), pack(keys).bytes])
    expect(failure(() => unpackCredentials(bytes)).code).toBe('LIMIT_EXCEEDED');
});

test('a kept Buffer holds only its own bytes', () => {
  const [kept] = roundTrip([Buffer.alloc(16), 'x'.repeat(60_000)]) as Buffer[];
  expect(kept.buffer.byteLength).toBe(16);
});

test('a value of 40 MiB leaves no buffer behind', async () => {
  const held = async () => {
    for (let i = 0; i < 3; i++) await new Promise((resolve) => setImmediate(() => resolve(globalThis.gc?.())));
    return process.memoryUsage().arrayBuffers;
  };
  const before = await held();
  (() => {
    roundTrip([Buffer.alloc(40 * 2 ** 20)]);
    roundTrip(['x'.repeat(40 * 2 ** 20)]);
    failure(() => pack([Buffer.alloc(40 * 2 ** 20), Symbol()]));
  })();
  expect((await held()) - before).toBeLessThan(2 ** 20);
});

test('an item is refused by its size alone, and a stream may not end inside one', () => {
  const reader = new ItemUnpacker('shaped', 10_000);
  reader.push(hex('11270000'));
  expect(failure(() => reader.shift()).code).toBe('LIMIT_EXCEEDED');
  const cut = new ItemUnpacker('plain', 10);
  cut.push(hex('00000000 0200'));
  expect([cut.shift(), cut.shift()]).toEqual([undefined, NO_ITEM]);
  expect(failure(() => cut.end()).code).toBe('BAD_PAYLOAD');
});

test('an item that cannot be sent, or converted, loses no other', () => {
  const packer = new ItemPacker('shaped');
  failure(() => packer.append({ a: Symbol() }));
  packer.append({ a: 1 });
  packer.append({ ['k'.repeat(100)]: 1 });
  const converter = new ItemConverter('shaped', 'plain', 50);
  converter.push(packer.take());
  expect(converter.shift()).toEqual(hex('04000000 81 a161 01'));
  expect(failure(() => converter.shift()).code).toBe('LIMIT_EXCEEDED');
});
