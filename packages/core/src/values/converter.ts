// Turns the bytes of a value into those for another reader, without building the value.
import { type ByteSink, copyBytes, copyOf } from './bytes.js';
import { Cursor, isExtension } from './cursor.js';
import {
  Extension,
  FIRST_WIDE_SHAPE,
  isArray,
  isTag,
  MAX_HEADER_SIZE,
  putHeader,
  putRecord,
  putSize,
  Token,
} from './format.js';
import { exceeded, MAX_DEPTH } from './limits.js';
import type { Reader } from './packed.js';
import type { Shape, Shapes } from './shapes.js';

const UINT8_ARRAY = 1;

/** The same bytes with the numbers of another table, or null if some record would change its size. */
export function renumber(bytes: Buffer, from: Shapes, to: Shapes): Buffer | null {
  const cursor = new Cursor();
  cursor.open(bytes, 0, bytes.length, from);
  let result = bytes;
  for (let at = 0; at < bytes.length; ) {
    const start = at;
    const token = bytes[at++];
    if ((token & 0xe0) === Token.FixString) at += token & 0x1f;
    else if (token >= Token.Reserved && token < Token.FixMap) {
      cursor.at = at;
      const number = to.numberOf(cursor.shape(token).keys);
      at = cursor.at;
      if (number === 0 || number < FIRST_WIDE_SHAPE !== token < Token.WideRecord) return null;
      if (number < FIRST_WIDE_SHAPE && token === Token.Reserved + number) continue;
      if (result === bytes) result = copyOf(bytes, 0, bytes.length);
      putRecord(result, start, number);
    } else if (token > Token.True && token <= Token.Map32) {
      cursor.at = at;
      const length = cursor.length(token);
      at = cursor.at + (token >= Token.Array16 ? 0 : length + Number(isExtension(token)));
    }
  }
  return result;
}

/** Copies the opened value to a sink, changing what its reader would not understand. */
export class Converter extends Cursor {
  /** Whether a record remains. */
  hasRecords = false;
  /** The bytes from here to the cursor are still to be copied as they are. */
  private copied = 0;
  private readonly limit: number;

  constructor(
    private readonly reader: Reader,
    private readonly sink: ByteSink,
    private readonly maxSize: number,
  ) {
    super();
    this.limit = sink.size + maxSize;
  }

  convert(): void {
    this.copied = this.at;
    this.value(0);
    this.expectEnd();
    this.cut(this.at);
  }

  private value(depth: number): void {
    const start = this.at;
    const token = this.byte();
    if ((token & 0xe0) === Token.FixString) {
      this.skip(token & 0x1f);
      return;
    }
    if (token < Token.FixMap) {
      if (token >= Token.Reserved && this.shapes !== null) this.record(start, this.shape(token), depth + 1);
      return;
    }
    const length = this.length(token);
    if (isArray(token)) this.values(length, depth + 1);
    else if (token < Token.FixArray || token === Token.Map16 || token === Token.Map32)
      this.values(2 * length, depth + 1);
    else if (isExtension(token)) this.extension(start, length, depth);
    else {
      this.skip(length);
      // Only the shaped form needs two bytes for the integers from 64 to 127.
      if (token === Token.Uint8 && typeof this.reader === 'string' && this.bytes[start + 1] < Token.FixMap) {
        this.cut(start);
        this.copied--;
      }
    }
  }

  private values(count: number, depth: number): void {
    checkDepth(depth);
    for (let left = count; left > 0; left--) this.value(depth);
  }

  private record(start: number, shape: Shape, depth: number): void {
    const { sink, reader } = this;
    const number = typeof reader === 'string' ? 0 : reader.numberOf(shape.keys);
    this.cut(start);
    const bytes = sink.reserve(MAX_HEADER_SIZE);
    if (number > 0) {
      sink.size = putRecord(bytes, sink.size, number);
      this.hasRecords = true;
      this.values(shape.keys.length, depth);
      return;
    }
    checkDepth(depth);
    sink.size = putHeader(bytes, sink.size, Token.FixMap, shape.keys.length);
    for (const key of shape.packedKeys) {
      // One reservation serves the value before and this key.
      const target = this.reserve(this.at - this.copied + key.length);
      sink.size = copyBytes(key, 0, key.length, target, copyBytes(this.bytes, this.copied, this.at, target, sink.size));
      this.copied = this.at;
      this.value(depth);
    }
  }

  private extension(start: number, size: number, depth: number): void {
    const { sink } = this;
    const extension = this.byte();
    const data = this.at;
    const isForeign = this.reader === 'foreign';
    this.skip(size);
    if (isTag(extension) && this.bytes[start] === Token.FixExt1) {
      if (isForeign) this.cut(start);
      // The array counts as the level, but tags in a row must not recurse for ever.
      this.value(isArray(this.bytes[this.at]) ? depth : checkDepth(depth + 1));
    } else if (!isForeign) return;
    else if (extension === Extension.Undefined || (extension === Extension.Timestamp && size === 1)) {
      this.cut(start);
      sink.appendByte(Token.Nil);
    } else if (extension === Extension.Binary && size > 0 && this.bytes[data] === UINT8_ARRAY) {
      this.cut(start);
      sink.size = putSize(sink.reserve(MAX_HEADER_SIZE), sink.size, Token.Bin8, size - 1);
      this.copied = data + 1;
    }
  }

  /** Copies all before `start`, and leaves out what lies from there to the cursor. */
  private cut(start: number): void {
    const { sink } = this;
    sink.size = copyBytes(this.bytes, this.copied, start, this.reserve(start - this.copied), sink.size);
    this.copied = this.at;
  }

  private reserve(size: number): Buffer {
    if (this.sink.size + size > this.limit)
      throw exceeded(`takes more than ${this.maxSize} bytes with its keys written out`);
    return this.sink.reserve(size);
  }
}

function checkDepth(depth: number): number {
  if (depth > MAX_DEPTH) throw exceeded(`is nested more than ${MAX_DEPTH} deep`);
  return depth;
}
