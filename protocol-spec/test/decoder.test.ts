import { deepStrictEqual } from 'node:assert';
import { expect, test } from 'vitest';
import { createFrameDecoder, type Frame, type Head, Part, Uuid } from '../dist/index.js';
import { cutAt, decode, encode } from './support/codec.js';
import { hex } from './support/vectors.js';

const OPENING: Frame = { kind: 'opening', channels: 4096, extended: false };
const LIMITS = { maxFiles: 2, maxHeadSize: 100 };

function head(fields: Partial<Head>, channel = 0): Frame {
  const plain = {
    parent: null,
    marks: null,
    action: '',
    actionSize: 0,
    expectsReply: true,
    hasStream: false,
    payloadSize: 0,
  };
  return { kind: 'head', channel, head: { id: Uuid.random(), ...plain, files: [], ...fields } };
}

const files = (count: number, name = 'f') => Array.from({ length: count }, () => ({ name, size: 1 }));

test.each([
  { index: 255, count: '0001', end: 'd1 ff' },
  { index: 256, count: '0101', end: 'd2 0001' },
  { index: 65_536, count: '010001', end: 'd3 000001' },
])('file $index has its index and count in the narrowest width', ({ index, count, end }) => {
  const part = Part.FirstFile + index;
  const frames: Frame[] = [
    OPENING,
    head({ files: files(index + 1) }),
    { kind: 'bytes', channel: 0, part, bytes: hex('61') },
    { kind: 'end', channel: 0, part },
  ];
  const bytes = encode(frames);
  const afterAction = 2 + ((bytes[1] >> 2) & 3) + 1 + 18;
  expect(bytes.subarray(afterAction, afterAction + count.length / 2)).toEqual(hex(count));
  expect(bytes.subarray(-hex(end).length)).toEqual(hex(end));
  deepStrictEqual(decode([bytes]).frames, frames);
});

test('heads at the limits pass', () => {
  const frames = [OPENING, head({ files: files(2) }), head({ action: 'x'.repeat(82), actionSize: 82 }, 1)];
  expect(decode([encode(frames, 7)], LIMITS).frames).toEqual(frames);
});

test.each([
  { what: 'a long packet, by its length alone', bytes: 'e3 21 65', limit: 'maxHeadSize' },
  { what: 'many files, by their count alone', bytes: `e3 21 15 10 ${'00'.repeat(17)} 03 0000`, limit: 'maxFiles' },
  {
    what: 'unfinished heads that add up across channels',
    bytes: `e3 21 3c 00 ${'ff'.repeat(59)} 01 21 3c 00 ${'ff'.repeat(59)}`,
    limit: 'maxHeadSize',
  },
  { what: 'too many bytes that overtake a head', bytes: `e3 21 00 c0 65 ${'00'.repeat(101)}`, limit: 'maxHeadSize' },
])('refuses $what', ({ bytes, limit }) => {
  expect(() => decode([hex(bytes)], LIMITS)).toThrow(
    expect.objectContaining({ code: 'LIMIT_EXCEEDED', message: expect.stringContaining(limit) }),
  );
});

test('once open heads weigh 64 MiB no other may stay open, but a small message passes wherever it is cut', () => {
  const heavy = files(100_000);
  const decoder = createFrameDecoder(() => {});
  decoder.push(encode([OPENING, ...[1, 2, 3, 4, 5, 6].map((channel) => head({ files: heavy }, channel))]));
  const small = encode([head({ payloadSize: 2 }, 7), { kind: 'bytes', channel: 7, part: 0, bytes: hex('6869') }]);
  for (const offset of small.keys()) for (const chunk of cutAt(small, [offset])) decoder.push(chunk);
  expect(() => decoder.push(encode([head({ hasStream: true }, 7)]))).toThrow(/weigh/);
});

test('a header that could begin the extended opening is undecided until assumeBase()', () => {
  const frames: Frame[] = [];
  const decoder = createFrameDecoder((frame) => frames.push(frame));
  decoder.push(hex('e2 0010'));
  expect(frames).toEqual([]);
  decoder.assumeBase();
  expect(frames).toEqual([OPENING]);
});

test('stop() ends decoding in the middle of a chunk', () => {
  const frames: Frame[] = [];
  const decoder = createFrameDecoder((frame) => frames.push(frame) === 2 && decoder.stop());
  decoder.push(hex('e3 a0 b0 ff'));
  expect(frames).toEqual([OPENING, { kind: 'heartbeat' }]);
});

test('ids are distinct v4 UUIDs that parse back', () => {
  const ids = Array.from({ length: 3000 }, () => Uuid.random());
  expect(new Set(ids.map(String)).size).toBe(ids.length);
  for (const id of ids) {
    expect(String(id)).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
    expect(Uuid.parse(String(id)).equals(id)).toBe(true);
  }
});
