// Values with nothing inside that msgpackr would write through its global extensions, or not exactly.
import { BINARY_TYPES, Extension, MAX_HEADER_SIZE, putSize, Token } from './format.js';
import { nameOf, tagOf } from './kinds.js';
import { MAX_BIGINT_SIZE } from './limits.js';
import type { Output } from './output.js';
import { Refusal } from './refusal.js';

const BINARY_CODES = new Map(Object.entries(BINARY_TYPES).map(([code, name]) => [name, Number(code)]));

/** An extension with one byte of data. */
export function writeMark(output: Output, extension: Extension, data: number): void {
  const bytes = output.reserve(3);
  bytes[output.at++] = Token.FixExt1;
  bytes[output.at++] = extension;
  bytes[output.at++] = data;
}

/** msgpackr would write -0 as 0, and cannot know whether the integers from 64 to 127 would be read as records. */
export function writeNumber(output: Output, value: number, isShaped: boolean): void {
  const bytes = output.reserve(9);
  const { at } = output;
  if (value >>> 0 === value && (value !== 0 || 1 / value > 0)) {
    if (value < (isShaped ? Token.Reserved : Token.FixMap)) bytes[output.at++] = value;
    else output.at = putSize(bytes, at, Token.Uint8, value);
  } else if (value < 0 && (value | 0) === value) output.primitive(value);
  else {
    bytes[at] = Token.Float64;
    bytes.dataView.setFloat64(at + 1, value);
    output.at = at + 9;
  }
}

export function writeBigInt(output: Output, value: bigint): void {
  const isSigned = BigInt.asIntN(64, value) === value;
  if (isSigned || BigInt.asUintN(64, value) === value) {
    output.byte(isSigned ? Token.Int64 : Token.Uint64);
    output.reserve(8).dataView.setBigUint64(output.at, value);
    output.at += 8;
    return;
  }
  // One digit more than the magnitude has leaves room for the sign.
  const size = (value.toString(16).replace('-', '').length >> 1) + 1;
  if (size > MAX_BIGINT_SIZE) throw new Refusal(`it is a BigInt of more than ${MAX_BIGINT_SIZE} bytes`);
  const digits = BigInt.asUintN(8 * size, value).toString(16);
  writeSize(output, Token.Ext8, size);
  output.byte(Extension.BigInt);
  output.append(Buffer.from(digits.padStart(2 * size, '0'), 'hex'));
}

/** The shortest timestamp that holds a valid time. */
export function writeTime(output: Output, time: number): void {
  const seconds = Math.floor(time / 1000);
  const nanoseconds = (time - seconds * 1000) * 1e6;
  const view = output.reserve(15).dataView;
  const { at } = output;
  if (seconds < 0 || seconds >= 2 ** 34) {
    view.setUint8(at, Token.Ext8);
    view.setUint8(at + 1, 12);
    view.setUint8(at + 2, Extension.Timestamp);
    view.setUint32(at + 3, nanoseconds);
    view.setBigInt64(at + 7, BigInt(seconds));
    output.at += 15;
    return;
  }
  const isShort = nanoseconds === 0 && seconds < 2 ** 32;
  view.setUint8(at, Token.FixExt1 + (isShort ? 2 : 3));
  view.setUint8(at + 1, Extension.Timestamp);
  if (!isShort) view.setUint32(at + 2, nanoseconds * 4 + Math.floor(seconds / 2 ** 32));
  output.at += isShort ? 6 : 10;
  view.setUint32(output.at - 4, seconds);
}

export function writeBuffer(output: Output, value: Buffer): void {
  writeSize(output, Token.Bin8, value.length);
  output.append(value);
}

export function writeBinary(output: Output, value: ArrayBuffer | ArrayBufferView): void {
  const code = BINARY_CODES.get(tagOf(value));
  if (code === undefined) throw new Refusal(`it is ${nameOf(value)}`);
  const bytes = ArrayBuffer.isView(value)
    ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
    : new Uint8Array(value);
  writeSize(output, Token.Ext8, bytes.length + 1);
  output.byte(Extension.Binary);
  output.byte(code);
  output.append(bytes);
}

function writeSize(output: Output, token8: Token, size: number): void {
  const bytes = output.reserve(MAX_HEADER_SIZE);
  output.at = putSize(bytes, output.at, token8, size);
}
