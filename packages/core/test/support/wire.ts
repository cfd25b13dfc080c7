// Packets written from the specification alone, so that tests do not check the codec against itself.
import { randomUUID } from 'node:crypto';

type Piece = Buffer | string | number;

/** Joins buffers, UTF-8 text and single bytes. */
export const join = (...pieces: Piece[]) =>
  Buffer.concat(pieces.map((piece) => (typeof piece === 'number' ? Buffer.of(piece) : Buffer.from(piece))));

export const hex = (text: string) => Buffer.from(text.replace(/[\s-]/g, ''), 'hex');

export function uint(width: number, value: number) {
  const bytes = Buffer.alloc(width);
  if (width > 0) bytes.writeUIntLE(value, 0, width);
  return bytes;
}

export const WIDTHS = {
  length: [1, 2, 3, 4],
  index: [0, 1, 2, 3],
  payload: [0, 1, 2, 6],
  count: [0, 1, 2, 3],
  total: [2, 3, 4, 6],
  file: [1, 2, 3, 6],
  name: [1, 2],
};

/** The bits that choose the narrowest width for a value, and the value in that width. */
function narrow(widths: number[], value: number): [number, Buffer] {
  const bits = widths.findIndex((width) => value < 256 ** width);
  return [bits, uint(widths[bits], value)];
}

function packet(first: number, body: Piece, index: Buffer = join()) {
  const bytes = join(body);
  const [bits, length] = narrow(WIDTHS.length, bytes.length);
  return join(first | (bits << 2), length, index, bytes);
}

export interface HeadFields {
  id?: string;
  /** Makes it a response. */
  parent?: string;
  action?: string;
  reply?: boolean;
  stream?: boolean;
  size?: number;
  files?: { name: string; size: number }[];
}

function fileEntry({ name, size }: { name: string; size: number }) {
  const [sizeBits, sizeField] = narrow(WIDTHS.file, size);
  const [nameBit, nameField] = narrow(WIDTHS.name, Buffer.byteLength(name));
  return join((sizeBits << 2) | (nameBit << 1), sizeField, nameField, name);
}

/** A head with no packet around it. */
export function headBytes({ id = randomUUID(), parent, action = 'test', size = 0, files = [] }: HeadFields) {
  const [actionBit, actionField] = narrow(WIDTHS.name, Buffer.byteLength(action));
  const [sizeBits, sizeField] = narrow(WIDTHS.payload, size);
  const [countBits, countField] = narrow(WIDTHS.count, files.length);
  const [totalBits, totalField] = narrow(
    WIDTHS.total,
    files.reduce((sum, file) => sum + file.size, 0),
  );
  return join(
    (sizeBits << 6) | (countBits << 4) | (totalBits << 2) | (actionBit << 1),
    parent ? join(hex(parent), hex(id)) : join(hex(id), actionField, action),
    sizeField,
    files.length > 0 ? Buffer.concat([countField, totalField, ...files.map(fileEntry)]) : '',
  );
}

/** A Message or Response packet. `bytes` may be just the start of the head. */
export const head = (fields: HeadFields = {}, bytes: Buffer = headBytes(fields)) =>
  packet((fields.parent ? 0x50 : 0x20) | (fields.stream ? 2 : 0) | (fields.reply === false ? 0 : 1), bytes);

export const header = (channels: number) =>
  channels === 1 ? join(0xe0) : channels === 4096 ? join(0xe3) : join(0xe2, uint(2, channels));
export const channel = (number: number) => (number < 16 ? join(number) : join(0x10 | (number >> 8), number & 0xff));
export const fastReply = (id: string, code: number) =>
  code < 16 ? join(0x30 | code, hex(id)) : join(0x40 | (code >> 8), code & 0xff, hex(id));
export const continued = (bytes: Piece) => packet(0x60, bytes);
export const stream = (bytes: Piece) => packet(0x70, bytes);
export const data = (bytes: Piece) => packet(0xe0, bytes);
export const STREAM_END = join(0x80);
export const ABORT = join(0x90);
export const HEARTBEAT = join(0xa0);
export const GO_AWAY = join(0xb0);

export function file(index: number, bytes: Piece) {
  const [bits, field] = narrow(WIDTHS.index, index);
  return packet(0xc0 | bits, bytes, field);
}

export function fileEnd(index: number) {
  const [bits, field] = narrow(WIDTHS.index, index);
  return join(0xd0 | bits, field);
}

/** A head and all of its payload. */
export const whole = (fields: HeadFields, payload: Buffer | string) =>
  join(head({ ...fields, size: Buffer.byteLength(payload) }), data(payload));

export const repeat = (count: number, make: (index: number) => Buffer) =>
  Buffer.concat(Array.from({ length: count }, (_, index) => make(index)));

export const EXTENDED_OPENING = hex('e2 00 10 10 00 a0');

/** By the number of each kind. */
export const KINDS = [
  'deadline',
  'hello',
  'metadata',
  'credit',
  'budget',
  'stop',
  'cut',
  'cancel',
  'failure',
  'abort',
  'ping',
  'pong',
  'done',
  'close',
  'release',
] as const;

export const extension = (kind: (typeof KINDS)[number], ...fields: Piece[]) =>
  packet(0xf0, join(KINDS.indexOf(kind), ...fields));

export const HELLO = extension('hello', uint(4, 30_000), uint(4, 100_000), uint(4, 2 ** 24), uint(2, 0));
