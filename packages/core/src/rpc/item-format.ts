// How items travel. protocol-spec/calls.md is its specification.
import type { InboundMessage } from '../session/receive/inbound-message.js';

/** The payload beside a stream of items. No MessagePack or JSON begins with the byte C1. */
export const ITEMS_MARK: Buffer = Buffer.from('\xc1items/1', 'latin1');

/** As in gRPC. Every open stream may hold one unfinished item, so it is far below `maxPayloadSize`. */
export const DEFAULT_MAX_ITEM_SIZE: number = 4 * 1024 * 1024;

/** What a stream of items can be made from. */
export type ItemSource<Item> = AsyncIterable<Item> | Iterable<Item>;

/** @internal */
export async function hasItems(incoming: {
  readonly inbound: InboundMessage;
  dataBuffer(): Promise<Buffer>;
}): Promise<boolean> {
  const { hasStream, payloadSize } = incoming.inbound.head;
  return hasStream && payloadSize === ITEMS_MARK.length && ITEMS_MARK.equals(await incoming.dataBuffer());
}
