import { describe, misuse, SocketyError } from '../errors.js';
import { type Packed, pack, type Reader } from './packed.js';
import { unpack } from './unpack.js';

/** Turns the values that this end sends into payloads, and the payloads that it receives into values. */
export interface Codec<Sent = unknown, Received = Sent> {
  encode(value: Sent): Uint8Array;
  decode(bytes: Buffer): Received;
}

export type Encoder<Value = never> = Pick<Codec<Value>, 'encode'>;
export type Decoder<Value = unknown> = Pick<Codec<never, Value>, 'decode'>;

type Format = 'MessagePack' | 'JSON';

/** The built-in functions name their format, which holds for those of another copy of this package too. */
function builtIn<Half extends object>(format: Format, half: Half): Half {
  return Object.assign(half, { socketyFormat: format });
}

/** @internal Undefined for the `encode` or `decode` of a program's own codec. */
export const formatOf = (half: object): Format | undefined => (half as { socketyFormat?: Format }).socketyFormat;

/** MessagePack, as drafts and calls use by default. */
export const msgpackCodec: Codec = {
  encode: builtIn('MessagePack', (value: unknown) => pack(value, 'plain').bytes),
  decode: builtIn('MessagePack', (bytes: Uint8Array) => unpack(asBuffer(bytes), 0, bytes.length, null)),
};

/** JSON in UTF-8. */
export const jsonCodec: Codec = {
  encode: builtIn('JSON', (value: unknown) => {
    const text: string | undefined = JSON.stringify(value);
    if (text === undefined) throw new TypeError(`JSON has no form for a value of type ${typeof value}`);
    return Buffer.from(text);
  }),
  decode: builtIn('JSON', (bytes: Buffer) => JSON.parse(bytes.toString())),
};

/** @internal */
export const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** @internal Bytes of any realm: a test runner has its own `Uint8Array`. */
export const isBytes = (value: unknown): value is Uint8Array =>
  ArrayBuffer.isView(value) && (value as Uint8Array)[Symbol.toStringTag] === 'Uint8Array';

/** @internal `reader` is who will read it, if that is known. `name` begins the path in an error. */
export function encodeWith<Value>(
  codec: Encoder<Value>,
  value: Value,
  reader: Reader | null,
  name: string,
): Uint8Array | Packed {
  const format = formatOf(codec.encode);
  if (format === 'MessagePack') return pack(value, reader, name);
  let bytes: Uint8Array;
  try {
    bytes = codec.encode(value);
  } catch (cause) {
    throw misuse(`The ${name} cannot be encoded: ${describe(cause)}`, cause);
  }
  if (!isBytes(bytes)) throw misuse("A codec's encode() must return a Buffer or a Uint8Array");
  // Another codec may write its next value over this one, which can still be waiting to leave.
  return format === undefined ? Buffer.from(bytes) : bytes;
}

/** @internal */
export function decodeWith<Value>(codec: Decoder<Value>, bytes: Buffer): Value {
  try {
    return codec.decode(bytes);
  } catch (cause) {
    if (formatOf(codec.decode) === 'MessagePack') throw cause;
    const format = formatOf(codec.decode) ?? 'in the format of its codec';
    throw new SocketyError('BAD_PAYLOAD', `The payload is not ${format}: ${describe(cause)}`, { cause });
  }
}

/** @internal The codec of an end that sends in one format and receives in another. */
export function joinCodecs(sent: Codec, received: Codec): Codec {
  if (sent === received) return sent;
  return {
    encode: formatOf(sent.encode) ? sent.encode : (value) => sent.encode(value),
    decode: formatOf(received.decode) ? received.decode : (bytes) => received.decode(bytes),
  };
}

/** @internal */
export function checkCodec<Given>(codec: Given, name: string, ...halves: (keyof Codec)[]): Given {
  if (halves.every((half) => typeof (codec as Partial<Codec> | undefined)?.[half] === 'function')) return codec;
  throw misuse(`${name} takes { encode, decode }`);
}
