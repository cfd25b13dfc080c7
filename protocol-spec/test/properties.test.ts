import { deepStrictEqual } from 'node:assert';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EXTENDED_OPENING, Mark, ProtocolError } from '../dist/index.js';
import { conversation } from './support/arbitraries.js';
import { cutAt, decode, encode, merge } from './support/codec.js';
import { VALID } from './support/vectors.js';

const seed = 1;
const VERSION_2_OPENING = VALID.find(({ name }) => name === 'Hello of version 2')?.bytes as Buffer;
const cuts = fc.array(fc.nat(), { maxLength: 60, size: 'max' });

const cut = (bytes: Buffer, offsets: number[]) =>
  cutAt(
    bytes,
    offsets.map((offset) => offset % (bytes.length + 1)),
  );

/** The frames, or null for a protocol error. Any other error fails the test. */
function outcome(chunks: Buffer[]) {
  try {
    return decode(chunks);
  } catch (error) {
    if (error instanceof ProtocolError) return null;
    throw error;
  }
}

const expectOneOutcome = (bytes: Buffer, offsets: number[]) =>
  deepStrictEqual(outcome(cut(bytes, offsets)), outcome([bytes]));

test('what is encoded decodes to itself, wherever its heads and its bytes are cut', () => {
  const headPacketSize = fc.option(fc.integer({ min: 1, max: 80 }), { nil: undefined, freq: 2 });
  const property = fc.property(conversation, headPacketSize, cuts, (frames, packetSize, offsets) => {
    deepStrictEqual(decode(cut(encode(frames, packetSize), offsets)), { frames: merge(frames), midPacket: false });
  });
  fc.assert(property, { seed, numRuns: 600 });
});

test('arbitrary bytes give frames or a protocol error, the same wherever they are cut', () => {
  const opening = fc.constantFrom([], [0xe3], EXTENDED_OPENING, [...VERSION_2_OPENING]);
  const property = fc.property(opening, fc.uint8Array({ size: 'medium' }), cuts, (first, rest, offsets) =>
    expectOneOutcome(Buffer.from([...first, ...rest]), offsets),
  );
  fc.assert(property, { seed, numRuns: 2000 });
});

test('so do valid bytes that were damaged', () => {
  const original = fc.constantFrom(...VALID.map((vector) => vector.bytes).filter((bytes) => bytes.length < 1024));
  const flips = fc.array(fc.tuple(fc.nat(), fc.nat(7)), { minLength: 1, maxLength: 3 });
  const property = fc.property(original, flips, cuts, (bytes, flips, offsets) => {
    const damaged = Buffer.from(bytes);
    for (const [at, bit] of flips) damaged[at % damaged.length] ^= 1 << bit;
    expectOneOutcome(damaged, offsets);
  });
  fc.assert(property, { seed, numRuns: 5000 });
});

test('the conversations hold every kind of frame that the vectors do', () => {
  const kindsOf = (frames: { kind: string }[]) => new Set(frames.map((frame) => frame.kind));
  const sampled = fc.sample(conversation, { seed, numRuns: 200 }).flat();
  expect(kindsOf(sampled)).toEqual(kindsOf(VALID.flatMap((vector) => vector.frames)));
});

test('the conversations hold every mark, on messages and on responses', () => {
  const heads = fc
    .sample(conversation, { seed, numRuns: 200 })
    .flatMap((frames) => frames.flatMap((frame) => (frame.kind === 'head' ? [frame.head] : [])));
  for (const mark of [Mark.Last, Mark.Shaped, Mark.Nested, Mark.ShapedItems, Mark.Whole]) {
    const marked = heads.filter(({ marks }) => (marks ?? 0) & mark);
    expect(new Set(marked.map(({ parent }) => parent === null)).size).toBe(2);
  }
});
