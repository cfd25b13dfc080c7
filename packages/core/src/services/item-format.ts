// How items travel. Released peers depend on it: docs/services.md is its specification.
import type { Codec } from '../message/codec.js';
import { meansAbsent } from '../message/unary-call.js';

/** The payload beside a stream of items. No MessagePack or JSON begins with the byte C1. */
export const ITEMS_MARK: Buffer = Buffer.from('\xc1items/1', 'latin1');

/** Each item follows its size, a little-endian 32-bit integer. */
export const ITEM_HEADER_SIZE = 4;

/** As in gRPC. Every open stream may hold one unfinished item, so it is far below `maxPayloadSize`. */
export const DEFAULT_MAX_ITEM_SIZE: number = 4 * 1024 * 1024;

/** What a stream of items can be made from. */
export type ItemSource<Item> = AsyncIterable<Item> | Iterable<Item>;

/** The codec of an end that sends in one format and receives in another. */
export function joinCodecs(sent: Codec, received: Codec): Codec {
  if (sent === received) return sent;
  return {
    encode: (value) => sent.encode(value),
    decode: (bytes) => (meansAbsent(received, bytes) ? undefined : received.decode(bytes)),
  };
}
