import { describe, misuse, SocketyError } from '../errors.js';
import { decodeMsgpack, encodeMsgpack } from '../support/msgpack.js';

/** Turns the values that this end sends into payloads, and the payloads that it receives into values. */
export interface Codec<Sent = unknown, Received = Sent> {
  encode(value: Sent): Uint8Array;
  decode(bytes: Buffer): Received;
}

/** MessagePack, as drafts and calls use by default. */
export const msgpackCodec: Codec = { encode: encodeMsgpack, decode: decodeMsgpack };

/** JSON in UTF-8. */
export const jsonCodec: Codec = {
  encode(value) {
    const text: string | undefined = JSON.stringify(value);
    if (text === undefined) throw new TypeError(`JSON has no form for a value of type ${typeof value}`);
    return Buffer.from(text);
  },
  decode: (bytes) => JSON.parse(bytes.toString()),
};

/** @internal */
export function encodeWith<Value>(codec: Pick<Codec<Value>, 'encode'>, value: Value): Uint8Array {
  let bytes: Uint8Array;
  try {
    bytes = codec.encode(value);
  } catch (cause) {
    throw misuse(`The value cannot be encoded: ${describe(cause)}`, cause);
  }
  if (!(bytes instanceof Uint8Array)) throw misuse("A codec's encode() must return a Buffer or a Uint8Array");
  // Another codec may write its next value over this one, which can still be waiting to leave.
  return codec === msgpackCodec || codec === jsonCodec ? bytes : Buffer.from(bytes);
}

/** @internal */
export function decodeWith<Value>(codec: Pick<Codec<Value>, 'decode'>, bytes: Buffer): Value {
  try {
    return codec.decode(bytes);
  } catch (cause) {
    const format = codec === msgpackCodec ? 'MessagePack' : codec === jsonCodec ? 'JSON' : 'in the format of its codec';
    throw new SocketyError('BAD_PAYLOAD', `The payload is not ${format}: ${describe(cause)}`, { cause });
  }
}
