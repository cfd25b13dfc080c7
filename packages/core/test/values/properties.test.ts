import { deepStrictEqual } from 'node:assert';
import { decode, ExtData } from '@msgpack/msgpack';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ItemConverter, ItemPacker, ItemUnpacker, NO_ITEM, Packed, pack } from '../../src/values/index.js';
import { fill, Link, read, released } from './support.js';

const runs = { seed: 20270104, numRuns: 400 };

const integer = fc.oneof(fc.integer({ min: -40, max: 300 }), fc.constant(64), fc.integer(), fc.maxSafeInteger());
const commonKey = fc.constantFrom('id', 'name', 'a', 'constructor', 'hasOwnProperty', '4', '', 'é');

/** With `exact`, also what a released peer does not get exactly. */
function values(exact: boolean) {
  const text = fc.oneof(
    fc.string(),
    fc.string({ unit: 'binary', maxLength: 90, size: 'max' }),
    fc.string({ maxLength: 300, size: 'max' }).map((tail) => (exact ? `\ufeff${tail}` : tail)),
  );
  const key = fc.oneof(
    { weight: 6, arbitrary: commonKey },
    text,
    fc.constant(exact ? '__proto__' : 'b'),
    fc.constant(exact ? 'toJSON' : 'c'),
  );
  const leaves = [
    fc.constantFrom(null, undefined, true, false),
    text,
    integer,
    fc.double().filter((number) => exact || !Object.is(number, -0)),
    fc.bigInt(),
    fc.bigInt({ min: -(2n ** 64n), max: 2n ** 64n + 2n }),
    fc.date({ noInvalidDate: true }),
    fc.date({ min: new Date(0), max: new Date(2 ** 35 * 1000), noInvalidDate: true }),
    fc.uint8Array({ maxLength: 300, size: 'max' }).map((bytes) => Buffer.from(bytes)),
    fc.uint8Array(),
    fc.float64Array({ noNaN: true }),
    fc.int16Array().map((array) => new DataView(array.buffer)),
    fc.constantFrom(/a\/b/giu, /(?:)/),
  ];
  return fc.letrec((tie) => {
    const value = tie('value');
    const few = { maxLength: 4 };
    const object = fc.array(fc.tuple(key, value), few).map((entries) => Object.fromEntries(entries));
    const containers = [object, object, fc.array(value, few), fc.array(value, few).map((members) => new Set(members))];
    const exactOnly = [
      fc.array(fc.tuple(fc.oneof(key, value), value), few).map((entries) => new Map(entries)),
      fc.sparseArray(value, { maxLength: 20, maxNumElements: 3 }),
      fc
        .tuple(text, value, value)
        .map(([message, cause, code]) =>
          Object.assign(new RangeError(message, cause === undefined ? {} : { cause }), { code }),
        ),
    ];
    const container = fc.oneof(...containers, ...(exact ? exactOnly : []));
    return { value: fc.oneof({ maxDepth: 4 }, fc.oneof(...leaves), container, container) };
  }).value;
}

test('a value arrives equal at a reader of shapes: directly, as a draft, on a retry and through a relay', () => {
  const [first, second, third] = [new Link(), new Link(), new Link()];
  fill(second.sent, 28);
  fill(third.sent, 60);
  fc.assert(
    fc.property(values(true), (value) => {
      const direct = pack(value, first.sent);
      deepStrictEqual(first.deliver(direct), value);
      deepStrictEqual(second.deliver(direct.for(second.sent)), value);
      deepStrictEqual(second.deliver(pack(value).for(second.sent)), value);
      const received = new Packed(direct.bytes, direct.shapes && first.learned);
      deepStrictEqual(third.deliver(received.for(third.sent)), value);
      deepStrictEqual(read(received.for('plain').bytes), value);
      deepStrictEqual(read(pack(value, 'plain').bytes), value);
    }),
    runs,
  );
  expect(second.sent.all.length).toBeGreaterThan(32);
});

test('a released peer reads what we write, and we read what it writes', () => {
  fc.assert(
    fc.property(values(false), (value) => {
      deepStrictEqual(released.unpack(pack(value, 'plain').bytes), value);
      deepStrictEqual(released.unpack(pack(value).for('plain').bytes), value);
      deepStrictEqual(read(released.pack(value)), value);
    }),
    runs,
  );
});

/** What protocol-spec/values.md promises a foreign peer, with any extension but a timestamp as its type. */
function standard(value: unknown): unknown {
  if (value === undefined) return null;
  if (typeof value === 'bigint') return value >= -(2n ** 63n) && value < 2n ** 64n ? value : 0x42;
  if (value instanceof ExtData) return value.type;
  if (typeof value !== 'object' || value === null || value instanceof Date) return value;
  if (value instanceof Uint8Array) return Buffer.from(value);
  if (ArrayBuffer.isView(value)) return 0x74;
  if (value instanceof RegExp) return [value.source, value.flags];
  if (value instanceof Set || Array.isArray(value)) return [...value].map(standard);
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, standard(field)]));
}

test('an independent decoder reads the foreign form', () => {
  fc.assert(
    fc.property(values(false), (value) => {
      for (const { bytes } of [pack(value, 'foreign'), pack(value).for('foreign')])
        deepStrictEqual(standard(decode(bytes, { useBigInt64: true })), standard(value));
    }),
    runs,
  );
});

function drain(reader: ItemUnpacker | ItemConverter, chunks: Buffer[]) {
  const results = [];
  for (const chunk of chunks) {
    reader.push(chunk);
    for (let result = reader.shift(); result !== NO_ITEM; result = reader.shift()) results.push(result);
  }
  reader.end();
  return results;
}

test('items arrive equal wherever the stream is cut, also once converted', () => {
  fc.assert(
    fc.property(fc.array(values(true)), fc.integer({ min: 1, max: 400 }), (items, cut) => {
      const packer = new ItemPacker('shaped');
      const batches = items.flatMap((item, i) => (packer.append(item) && i % 3 === 0 ? [packer.take()] : []));
      const stream = Buffer.concat([...batches, packer.take()]);
      const chunks = [];
      for (let at = 0; at < stream.length; at += cut) chunks.push(stream.subarray(at, at + cut));
      deepStrictEqual(drain(new ItemUnpacker('shaped', 1e6), chunks), items);
      const plain = drain(new ItemConverter('shaped', 'plain', 1e6), chunks) as Buffer[];
      deepStrictEqual(drain(new ItemUnpacker('plain', 1e6), plain), items);
    }),
    { ...runs, numRuns: 100 },
  );
});

test('damaged bytes give a value or a known error, and the next payload is unharmed', () => {
  const [link, onward] = [new Link(), new Link()];
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(values(true), damage, (value, changes) => {
      const packed = pack(value, link.sent);
      link.deliver(packed);
      const bytes = Buffer.from(packed.bytes);
      for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
      const received = new Packed(bytes, link.learned);
      const uses = [
        () => read(bytes, link.learned),
        () => read(bytes),
        () => received.for('foreign'),
        () => received.for(onward.sent),
      ];
      for (const use of uses) {
        try {
          use();
        } catch (error) {
          expect((error as { code: string }).code).toMatch(/^(BAD_PAYLOAD|LIMIT_EXCEEDED)$/);
        }
      }
      deepStrictEqual(link.deliver(packed), value);
    }),
    runs,
  );
});
