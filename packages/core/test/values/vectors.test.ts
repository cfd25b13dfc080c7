import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ItemConverter, ItemPacker, ItemUnpacker, NO_ITEM, Packed, pack, Shapes } from '../../src/values/index.js';
import { failure, hex, read } from './support.js';

const kinds: Record<string, (of: never) => unknown> = {
  undefined: () => undefined,
  number: Number,
  bigint: BigInt,
  date: (time) => new Date(time ?? Number.NaN),
  buffer: hex,
  map: (pairs) => new Map(pairs),
  set: (members) => new Set(members),
  regexp: ([source, flags]: string[]) => new RegExp(source, flags),
  error: ([, message, properties]: string[]) => Object.assign(new Error(message), properties),
  Uint8Array: (elements) => Uint8Array.from(elements),
  Int16Array: (elements) => Int16Array.from(elements),
};

function revive(json: unknown): unknown {
  if (Array.isArray(json)) {
    const array = json.map((element) => (element?.$ === 'gap' ? undefined : revive(element)));
    for (const [i, element] of json.entries()) if (element?.$ === 'gap') delete array[i];
    return array;
  }
  const { $: kind, of } = Object(json);
  return kind === undefined ? json : kinds[kind](of as never);
}

type Vector = Record<'name' | 'plain' | 'standard' | 'shaped' | 'bytes', string> & {
  value: unknown;
  items: unknown[];
  shapes?: string[][];
};

const vectors: Record<string, Vector[]> = JSON.parse(
  readFileSync(new URL('../../../../protocol-spec/vectors/values.json', import.meta.url), 'utf8'),
);

test.each(vectors.values)('$name', ({ value: json, plain, standard = plain, shaped, shapes }) => {
  const value = revive(json);
  expect(pack(value, 'plain').bytes).toEqual(hex(plain));
  expect(pack(value, 'foreign').bytes).toEqual(hex(standard));
  expect(read(hex(plain))).toStrictEqual(value);
  if (shapes === undefined) return;
  const [sent, learned] = [new Shapes(), new Shapes()];
  for (const keys of shapes) {
    for (let tries = 0; tries < 100 && sent.numberOf(keys) === 0; ) tries++;
    learned.learn(keys);
  }
  expect(pack(value, sent).bytes).toEqual(hex(shaped));
  expect(read(hex(shaped), learned)).toStrictEqual(value);
  expect(new Packed(hex(shaped), learned).for('plain').bytes).toEqual(hex(plain));
});

test.each(vectors.invalid)('$name is refused', ({ bytes, shapes }) => {
  const learned = shapes && new Shapes();
  for (const keys of shapes ?? []) learned?.learn(keys);
  expect(failure(() => read(hex(bytes), learned)).code).toBe('BAD_PAYLOAD');
});

test.each(vectors.items)('items: $name', ({ items, shaped, plain }) => {
  for (const [form, bytes] of [
    ['shaped', shaped],
    ['plain', plain],
    ['foreign', plain],
  ] as const) {
    const packer = new ItemPacker(form);
    for (const item of items) packer.append(item);
    expect(packer.take()).toEqual(hex(bytes));
    const unpacker = new ItemUnpacker(form, 100);
    unpacker.push(hex(bytes));
    for (const item of [...items, NO_ITEM]) expect(unpacker.shift()).toEqual(item);
  }
  const converter = new ItemConverter('shaped', 'plain', 100);
  converter.push(hex(shaped));
  expect(converter.shift()).toEqual(hex(plain));
});
