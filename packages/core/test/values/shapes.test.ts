import { expect, test } from 'vitest';
import { MAX_SHAPES, pack, Shapes } from '../../src/values/index.js';
import { failure, fill, hex, Link, read, times } from './support.js';

test('every place of a full table is read rightly, before and after its reader is compiled', () => {
  const rows = times(MAX_SHAPES + 20, (i) => ({ [`field${i}`]: i }));
  // The same shapes under other numbers must not share a reader that knows its number.
  for (const offset of [0, 5]) {
    const link = new Link();
    fill(link.sent, offset);
    fill(link.sent, rows.length, 'field');
    expect(link.sent.all).toHaveLength(MAX_SHAPES);
    for (let turn = 0; turn < 6; turn++) expect(link.send(rows)).toEqual(rows);
  }
});

test('ever-new keys, even sent twice each, leave room for a shape that comes later', () => {
  const link = new Link();
  for (let i = 0; i < 40_000; i++) pack({ id: 1, [`user${i >> 1}`]: 2 }, link.sent);
  expect(link.sent.all.length).toBeLessThanOrEqual(16);
  const rows = times(3000, (id) => ({ id, name: 'a' }));
  expect(link.send(rows)).toEqual(rows);
  expect(link.sent.all.at(-1)).toEqual(['id', 'name']);
});

test('a table gets only the shapes of the values that go to its reader', () => {
  pack({ secret: 1 });
  pack({ hidden: 1 }, new Shapes());
  const link = new Link();
  expect(link.deliver(pack({ open: 1 }).for(link.sent))).toEqual({ open: 1 });
  expect(link.sent.all).toEqual([['open']]);
});

test('a draft outlives the table that later drafts use', () => {
  const draft = pack(times(100, (early) => ({ early })));
  for (let i = 0; i < 600; i++) pack(times(40, () => ({ [`late${i}`]: 1 })));
  expect(pack(times(100, (early) => ({ early }))).shapes).not.toBe(draft.shapes);
  expect(read(draft.for('plain').bytes)).toEqual(times(100, (early) => ({ early })));
});

test('a form that is already right is not made again', () => {
  const shapes = new Shapes();
  const packed = pack({ a: 1 }, shapes);
  expect(packed.for(shapes)).toBe(packed);
  expect(packed.for('foreign')).toBe(packed.for('plain'));
  expect(pack([100], shapes).shapes).toBeNull();
});

test.each([
  ['no keys', []],
  ['too many keys', times(129, (i) => `k${i}`)],
  ['too many bytes', ['k'.repeat(4089)]],
  ['a repeated key', ['a', 'a']],
  ['__proto__', ['__proto__']],
  ['an index', ['a', '1000']],
])('a shape with %s is refused, and never sent', (_name, keys) => {
  expect(failure(() => new Shapes().learn(keys)).code).toBe('PROTOCOL_ERROR');
  expect(new Shapes().numberOf(keys)).toBe(0);
});

test.each([
  [MAX_SHAPES, 8],
  [16, 4088],
])('a table takes %i shapes with a key of %i bytes, and no more', (count, size) => {
  const shapes = new Shapes();
  for (let i = 0; i < count; i++) shapes.learn([`${i}`.padEnd(size, 'k')]);
  expect(failure(() => shapes.learn(['k'])).code).toBe('PROTOCOL_ERROR');
});

test('keys that look like code are only keys', () => {
  const rows = times(10, () => ({ 'a:r()});throw 1;({b': 1, '"]': 2, '\u2028': 3 }));
  expect(new Link().send(rows)).toEqual(rows);
});

test.each(['40', '41', '60 00', '7f ff'])('the record %s needs its shape', (bytes) => {
  expect(failure(() => read(hex(`${bytes} 01`), new Shapes())).code).toBe('BAD_PAYLOAD');
});
