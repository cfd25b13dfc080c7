// The bytes of a value. protocol-spec/values.md is their specification.

/** The first byte of each kind of value. A range is named by its lowest byte. */
export const enum Token {
  /** In the shaped form, no value begins with it. */
  Reserved = 0x40,
  WideRecord = 0x60,
  FixMap = 0x80,
  FixArray = 0x90,
  FixString = 0xa0,
  Nil = 0xc0,
  NeverUsed = 0xc1,
  False = 0xc2,
  True = 0xc3,
  Bin8 = 0xc4,
  Bin16 = 0xc5,
  Bin32 = 0xc6,
  Ext8 = 0xc7,
  Ext16 = 0xc8,
  Ext32 = 0xc9,
  Float32 = 0xca,
  Float64 = 0xcb,
  Uint8 = 0xcc,
  Uint32 = 0xce,
  Uint64 = 0xcf,
  Int64 = 0xd3,
  FixExt1 = 0xd4,
  FixExt16 = 0xd8,
  String8 = 0xd9,
  String16 = 0xda,
  String32 = 0xdb,
  Array16 = 0xdc,
  Array32 = 0xdd,
  Map16 = 0xde,
  Map32 = 0xdf,
}

export const enum Extension {
  Undefined = 0x00,
  BigInt = 0x42,
  Error = 0x65,
  Set = 0x73,
  Binary = 0x74,
  RegExp = 0x78,
  Timestamp = 0xff,
}

/** The data of `Extension.Undefined` that stands for a gap in an array. */
export const HOLE = 1;

/** The bytes of a tag: an extension with one byte of data, which says what the array after it stands for. */
export const TAG_SIZE = 3;

/** Shapes with a lower number are written in one byte. */
export const FIRST_WIDE_SHAPE = 32;

/** What `Extension.Binary` can hold, by the first byte of its data. */
export const BINARY_TYPES: Readonly<Record<number, string>> = {
  0: 'Int8Array',
  1: 'Uint8Array',
  2: 'Uint8ClampedArray',
  3: 'Int16Array',
  4: 'Uint16Array',
  5: 'Int32Array',
  6: 'Uint32Array',
  7: 'Float32Array',
  8: 'Float64Array',
  9: 'BigInt64Array',
  10: 'BigUint64Array',
  16: 'ArrayBuffer',
  17: 'DataView',
};

/** UTF-8 has no form for half of a surrogate pair. */
export const LONE_SURROGATE = /\p{Surrogate}/u;

export function isTag(extension: number): boolean {
  return extension === Extension.Set || extension === Extension.Error || extension === Extension.RegExp;
}

export function isString(token: number): boolean {
  return (token & 0xe0) === Token.FixString || (token >= Token.String8 && token <= Token.String32);
}

export function isArray(token: number): boolean {
  return (token & 0xf0) === Token.FixArray || token === Token.Array16 || token === Token.Array32;
}

/** The most bytes that a `put` function writes. Each returns where they end. */
export const MAX_HEADER_SIZE = 5;

/** Writes the shortest header of an array or a map. */
export function putHeader(bytes: Uint8Array, at: number, kind: Token.FixArray | Token.FixMap, count: number): number {
  if (count < 16) {
    bytes[at] = kind | count;
    return at + 1;
  }
  const token16 = kind === Token.FixArray ? Token.Array16 : Token.Map16;
  return count < 0x10000 ? put16(bytes, at, token16, count) : put32(bytes, at, token16 + 1, count);
}

/** Writes `token8` and a size of one byte, or one of the two tokens after it and a size of two or four. */
export function putSize(bytes: Uint8Array, at: number, token8: Token, size: number): number {
  if (size >= 0x10000) return put32(bytes, at, token8 + 2, size);
  if (size >= 0x100) return put16(bytes, at, token8 + 1, size);
  bytes[at] = token8;
  bytes[at + 1] = size;
  return at + 2;
}

function put16(bytes: Uint8Array, at: number, token: number, size: number): number {
  bytes[at] = token;
  bytes[at + 1] = size >>> 8;
  bytes[at + 2] = size;
  return at + 3;
}

export function put32(bytes: Uint8Array, at: number, token: number, size: number): number {
  put16(bytes, at, token, size >>> 16);
  bytes[at + 3] = size >>> 8;
  bytes[at + 4] = size;
  return at + 5;
}

/** Writes the start of a record of the shape with that number. */
export function putRecord(bytes: Uint8Array, at: number, shape: number): number {
  if (shape < FIRST_WIDE_SHAPE) {
    bytes[at] = Token.Reserved + shape;
    return at + 1;
  }
  bytes[at] = Token.WideRecord + (shape & 31);
  bytes[at + 1] = (shape >> 5) - 1;
  return at + 2;
}
