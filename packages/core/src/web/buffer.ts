type Encoding = 'utf8' | 'latin1' | 'hex';

const encoder = new TextEncoder();
// Unless it is told to ignore it, a decoder drops a leading byte order mark.
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

function encode(text: string, encoding: Encoding): Uint8Array<ArrayBuffer> {
  if (encoding === 'utf8') return encoder.encode(text);
  if (encoding === 'latin1') return Uint8Array.from(text, (character) => character.charCodeAt(0));
  return Uint8Array.from(text.match(/../g) ?? [], (digits) => Number.parseInt(digits, 16));
}

/** Its static methods are left out, since `from` means something else here. */
const Bytes: {
  new (sizeOrBytes: number | ArrayLike<number>): Uint8Array<ArrayBuffer>;
  new (memory: ArrayBufferLike, offset?: number, size?: number): Uint8Array<ArrayBuffer>;
} = Uint8Array as never;

/** The few methods of Node's Buffer that this library uses. To a page it is a Uint8Array, and no global. */
export class Buffer extends Bytes {
  /** A view has the class of its bytes. */
  declare subarray: (start?: number, end?: number) => Buffer;

  static alloc(size: number, fill = 0): Buffer {
    return new Buffer(size).fill(fill);
  }

  static allocUnsafe(size: number): Buffer {
    return new Buffer(size);
  }

  static allocUnsafeSlow(size: number): Buffer {
    return new Buffer(size);
  }

  static byteLength(text: string): number {
    return encoder.encode(text).length;
  }

  static isBuffer(value: unknown): value is Buffer {
    return value instanceof Buffer;
  }

  static concat(pieces: readonly Uint8Array[]): Buffer {
    const joined = new Buffer(pieces.reduce((size, piece) => size + piece.length, 0));
    let at = 0;
    for (const piece of pieces) {
      joined.set(piece, at);
      at += piece.length;
    }
    return joined;
  }

  /** Encodes text, copies bytes, or views memory. */
  static from(source: string | Uint8Array, encoding?: Encoding): Buffer;
  static from(memory: ArrayBufferLike, offset?: number, size?: number): Buffer;
  static from(source: string | Uint8Array | ArrayBufferLike, second?: Encoding | number, size?: number): Buffer {
    if (typeof source === 'string') return new Buffer(encode(source, (second ?? 'utf8') as Encoding).buffer);
    return ArrayBuffer.isView(source) ? new Buffer(source) : new Buffer(source, second as number, size);
  }

  override toString(encoding: Encoding = 'utf8', start?: number, end?: number): string {
    const bytes = this.subarray(start, end);
    if (encoding === 'utf8') return decoder.decode(bytes);
    const write = (byte: number): string =>
      encoding === 'hex' ? byte.toString(16).padStart(2, '0') : String.fromCharCode(byte);
    return Array.from(bytes, write).join('');
  }

  /** Returns the number of bytes that the text took. */
  write(text: string, at: number): number {
    return encoder.encodeInto(text, this.subarray(at)).written;
  }

  /** Returns the number of bytes that it copied. */
  copy(target: Uint8Array, at = 0, start = 0, end: number = this.length): number {
    const bytes = this.subarray(start, Math.min(end, start + target.length - at));
    target.set(bytes, at);
    return bytes.length;
  }

  equals(other: Uint8Array): boolean {
    return this.length === other.length && this.every((byte, i) => byte === other[i]);
  }

  readInt32BE(at: number): number {
    return (this[at] << 24) | (this[at + 1] << 16) | (this[at + 2] << 8) | this[at + 3];
  }

  readUInt32BE(at: number): number {
    return this.readInt32BE(at) >>> 0;
  }

  readBigUInt64BE(at: number): bigint {
    return (BigInt(this.readUInt32BE(at)) << 32n) | BigInt(this.readUInt32BE(at + 4));
  }

  readBigInt64BE(at: number): bigint {
    return BigInt.asIntN(64, this.readBigUInt64BE(at));
  }

  readUInt32LE(at: number): number {
    return (this[at] | (this[at + 1] << 8) | (this[at + 2] << 16) | (this[at + 3] << 24)) >>> 0;
  }

  /** Returns where the number ends. */
  writeUInt32LE(value: number, at: number): number {
    for (let i = 0; i < 4; i++) this[at + i] = value >>> (8 * i);
    return at + 4;
  }
}
