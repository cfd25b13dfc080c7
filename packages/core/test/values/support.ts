import { Packr } from 'msgpackr';
import { type Packed, pack, Shapes, unpack } from '../../src/values/index.js';

/** msgpackr as the first release configures it. */
export const released = new Packr({
  useRecords: false,
  structuredClone: false,
  variableMapSize: true,
  moreTypes: true,
});

export const hex = (text: string) => Buffer.from(text.replaceAll(' ', ''), 'hex');

export const times = <T>(length: number, make: (i: number) => T) => Array.from({ length }, (_, i) => make(i));

export const read = (bytes: Buffer, from: Parameters<typeof unpack>[3] = null) => unpack(bytes, 0, bytes.length, from);

export const roundTrip = (value: unknown) => read(pack(value, 'plain').bytes);

/** One direction of a connection. */
export class Link {
  readonly sent = new Shapes();
  readonly learned = new Shapes();

  /** Announces the new shapes, and reads the payload from the middle of a chunk. */
  deliver({ bytes, shapes }: Packed) {
    if (shapes !== null && shapes !== this.sent) throw new Error('The payload uses another table');
    for (const keys of this.sent.all.slice(this.learned.all.length)) this.learned.learn([...keys]);
    const chunk = Buffer.concat([hex('a5 db ff'), bytes, hex('db ff')]);
    return unpack(chunk, 3, 3 + bytes.length, shapes && this.learned);
  }

  send(value: unknown) {
    return this.deliver(pack(value, this.sent));
  }
}

/** Puts that many shapes of one key into a sender's table. */
export function fill(shapes: Shapes, count: number, prefix = 'filler') {
  for (let i = 0; i < count; i++) for (let tries = 0; tries < 100 && !shapes.numberOf([`${prefix}${i}`]); ) tries++;
}

export function failure(action: () => unknown): { code: string; message: string; cause?: unknown } {
  try {
    action();
  } catch (error) {
    return error as never;
  }
  throw new Error('It did not fail');
}

/** An array header, and `count` times the element. */
export function repeated(element: string, count: number) {
  const size = hex(element).length;
  const bytes = Buffer.alloc(5 + size * count, 0xdd).fill(hex(element), 5);
  bytes.writeUInt32BE(count, 1);
  return bytes;
}
