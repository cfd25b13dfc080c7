// Values with nothing inside that msgpackr would read through its global extensions, or not exactly.
import { copyBytes } from './bytes.js';
import { type Cursor, isExtension } from './cursor.js';
import { BINARY_TYPES, Extension, isString, Token } from './format.js';
import { malformed } from './limits.js';

/** Reads the leaf at the cursor, which `Scanner` has checked. */
export function readLeaf(cursor: Cursor, isForeign: boolean): unknown {
  const token = cursor.byte();
  if (token < Token.FixMap) return token;
  const size = cursor.length(token);
  const extension = isExtension(token) ? cursor.byte() : -1;
  const { bytes, at } = cursor;
  if (extension === Extension.Timestamp) return new Date(readTime(bytes, at, size));
  if (extension === Extension.Undefined) return undefined;
  if (extension === Extension.Binary) return readBinary(bytes, at, size);
  if (extension === Extension.BigInt)
    return BigInt.asIntN(8 * size, BigInt(`0x${bytes.toString('hex', at, at + size)}`));
  if (isString(token)) return bytes.toString('utf8', at, at + size);
  if (token === Token.Uint64 || token === Token.Int64) return readInteger(bytes, at, token, isForeign);
  // Not from the pool, where a small Buffer that is kept would keep its neighbours too.
  const copy = Buffer.allocUnsafeSlow(size);
  copyBytes(bytes, at, at + size, copy, 0);
  return copy;
}

/** This library writes each BigInt below 2^63 as signed, and no number in 64 bits. */
function readInteger(bytes: Buffer, at: number, token: number, isForeign: boolean): number | bigint {
  const isSigned = token === Token.Int64;
  if (isForeign || !isSigned) {
    const number = (isSigned ? bytes.readInt32BE(at) : bytes.readUInt32BE(at)) * 2 ** 32 + bytes.readUInt32BE(at + 4);
    if (Number.isSafeInteger(number)) return number;
  }
  return isSigned ? bytes.readBigInt64BE(at) : bytes.readBigUInt64BE(at);
}

function readTime(bytes: Buffer, at: number, size: number): number {
  if (size === 4) return bytes.readUInt32BE(at) * 1000;
  if (size !== 8 && size !== 12) return Number.NaN;
  const first = bytes.readUInt32BE(at);
  const highSeconds = size === 8 ? first & 3 : bytes.readInt32BE(at + 4);
  const seconds = highSeconds * 2 ** 32 + bytes.readUInt32BE(at + size - 4);
  return seconds * 1000 + Math.floor((size === 8 ? first >>> 2 : first) / 1e6);
}

function readBinary(bytes: Buffer, at: number, size: number): unknown {
  const name = BINARY_TYPES[bytes[at]] as 'ArrayBuffer' | 'Uint8Array' | undefined;
  if (name === undefined) throw malformed(`it has binary data of the unknown type ${bytes[at]}`);
  const copy = new Uint8Array(size - 1);
  copyBytes(bytes, at + 1, at + size, copy, 0);
  return name === 'ArrayBuffer' ? copy.buffer : new globalThis[name](copy.buffer);
}
