import { readFileSync } from 'node:fs';
import { type Frame, Uuid } from '../../dist/index.js';

type Piece = string | { repeat: string; count: number };

export const hex = (text: string) => Buffer.from(text.replace(/\s/g, ''), 'hex');

const toBytes = (pieces: Piece[]) =>
  Buffer.concat(
    pieces.map((piece) => (typeof piece === 'string' ? hex(piece) : Buffer.alloc(piece.count, piece.repeat, 'hex'))),
  );

/** Turns the notation of the vectors into the codec's values. */
function revive(key: string, value: never) {
  if (['bytes', 'fault', 'credentials', 'details'].includes(key) && Array.isArray(value)) return toBytes(value);
  if (key === 'id' || key === 'parent') return Uuid.parse(value);
  return key === 'frames' ? (value as never[]).map(toFrame) : value;
}

function toFrame(frame: { kind: string; channel: number; action?: string }) {
  const { kind, channel, action = '', ...fields } = frame;
  if (kind !== 'message' && kind !== 'response') return frame;
  return {
    kind: 'head',
    channel,
    head: { parent: null, marks: null, action, actionSize: Buffer.byteLength(action), ...fields },
  };
}

const load = (name: string) =>
  JSON.parse(readFileSync(new URL(`../../vectors/${name}.json`, import.meta.url), 'utf8'), revive as never);

export const VALID: { name: string; canonical: boolean; bytes: Buffer; frames: Frame[] }[] = [
  ...load('base'),
  ...load('extension'),
  ...load('version-2'),
];

export const INVALID: { name: string; bytes: Buffer; fault: Buffer }[] = load('invalid');
