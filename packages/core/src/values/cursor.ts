import { NO_BYTES } from './bytes.js';
import { FIRST_WIDE_SHAPE, Token } from './format.js';
import { malformed } from './limits.js';
import type { Shape, Shapes } from './shapes.js';

/** For the tokens from c0 to df: the bytes that hold a length, and the bytes of data where that is fixed. */
// biome-ignore format: a row for each first digit
const LENGTH_WIDTHS = Uint8Array.of(
  0, 0, 0, 0, 1, 2, 4, 1, 2, 4, 0, 0, 0, 0, 0, 0,
  0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 2, 4, 2, 4,
);
// biome-ignore format: a row for each first digit
const FIXED_SIZES = Uint8Array.of(
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 8, 1, 2, 4, 8,
  1, 2, 4, 8, 1, 2, 4, 8, 16, 0, 0, 0, 0, 0, 0, 0,
);

/** Steps over the bytes of a value, and never past their end. */
export class Cursor {
  bytes: Buffer = NO_BYTES;
  at = 0;
  end = 0;
  shapes: Shapes | null = null;

  open(bytes: Buffer, start: number, end: number, shapes: Shapes | null): void {
    this.bytes = bytes;
    this.at = start;
    this.end = end;
    this.shapes = shapes;
  }

  /** Lets go of the bytes. */
  close(): void {
    this.bytes = NO_BYTES;
    this.shapes = null;
  }

  byte(): number {
    if (this.at >= this.end) throw endsEarly();
    return this.bytes[this.at++];
  }

  skip(size: number): void {
    if (size > this.end - this.at) throw endsEarly();
    this.at += size;
  }

  /** After a token of 80 or more: how many elements, entries or bytes of data it has. An extension's type is apart. */
  length(token: number): number {
    if (token < Token.FixString) return token & 0x0f;
    if (token < Token.Nil) return token & 0x1f;
    if (token > Token.Map32) return 0;
    let length = FIXED_SIZES[token - Token.Nil];
    for (let width = LENGTH_WIDTHS[token - Token.Nil]; width > 0; width--) length = length * 256 + this.byte();
    return length;
  }

  /** After the first byte of a record. */
  shape(token: number): Shape {
    const number = token - Token.Reserved + (token < Token.WideRecord ? 0 : FIRST_WIDE_SHAPE * this.byte());
    const shape = this.shapes?.get(number);
    if (shape === undefined) throw malformed(`it uses shape ${number}, which was never announced`);
    return shape;
  }

  expectEnd(): void {
    if (this.at < this.end) throw malformed('more bytes follow the value');
  }
}

export function isExtension(token: number): boolean {
  return (token >= Token.FixExt1 && token <= Token.FixExt16) || (token >= Token.Ext8 && token <= Token.Ext32);
}

export function endsEarly(): Error {
  return malformed('it ends in the middle of a value');
}
