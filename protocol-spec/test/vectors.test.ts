import { deepStrictEqual } from 'node:assert';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ProtocolError } from '../dist/index.js';
import { cutAt, decode, encode } from './support/codec.js';
import { hex, INVALID, VALID } from './support/vectors.js';

/** Whole, byte by byte, and in two at each offset. The long vectors are cut where their packets begin and end. */
function* cuttings(bytes: Buffer) {
  const reach = bytes.length < 1024 ? bytes.length : 64;
  const offsets = [...Array(reach).keys(), bytes.length - 1];
  yield [bytes];
  yield cutAt(bytes, offsets);
  if (bytes.length < 2 ** 20) for (const offset of offsets) yield cutAt(bytes, [offset]);
}

test.each(VALID)('decodes, wherever it is cut: $name', ({ bytes, frames }) => {
  for (const chunks of cuttings(bytes)) deepStrictEqual(decode(chunks), { frames, midPacket: false });
});

test.each(VALID.filter((vector) => vector.canonical))('encodes byte for byte: $name', ({ bytes, frames }) => {
  deepStrictEqual(encode(frames), bytes);
});

test.each(INVALID)('refuses, wherever it is cut: $name', ({ bytes, fault }) => {
  expect(decode([bytes]).midPacket).toBe(false);
  for (const chunks of cuttings(Buffer.concat([bytes, fault]))) expect(() => decode(chunks)).toThrow(ProtocolError);
});

test('each annotated example of the specification has the bytes of the vector that it names', () => {
  const text = ['base', 'extension', 'calls']
    .map((page) => readFileSync(new URL(`../${page}.md`, import.meta.url)))
    .join('');
  const examples = [...text.matchAll(/^```hex (.+)\n([^`]+)```/gm)];
  expect(examples).toHaveLength(text.split('```hex').length - 1);
  expect(examples).not.toHaveLength(0);
  for (const [, name, lines] of examples) {
    expect(hex(lines.replace(/;.*/g, '')), name).toEqual(VALID.find((vector) => vector.name === name)?.bytes);
  }
});
