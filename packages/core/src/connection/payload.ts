// The payload of a message or response, once all of it is in memory.
import { Mark } from '@sockety/protocol-spec';
import type { InboundMessage } from '../session/receive/inbound-message.js';
import { type Decoder, decodeWith, formatOf } from '../values/codec.js';
import { Packed, unpack } from '../values/index.js';

/** Whether it can be taken with no further step. */
export function isInHand({ chunk, head, reception }: InboundMessage): boolean {
  return chunk !== null && head.payloadSize <= reception.limits.maxPayloadSize;
}

/** A shaped payload, which means something only beside the shapes of its connection; null for any other. */
export function packedPayload(message: InboundMessage): Packed | null {
  return message.chunk !== null && message.has(Mark.Shaped)
    ? new Packed(message.payload as Buffer, message.reception.peerShapes)
    : null;
}

/** Its bytes as any program can read them. Throws if a shaped payload is malformed, or expands past the limit. */
export function plainPayload(message: InboundMessage): Buffer {
  return (
    packedPayload(message)?.for('plain', message.reception.limits.maxPayloadSize).bytes ?? (message.payload as Buffer)
  );
}

/** With `mayBeAbsent`, no bytes mean `undefined`, unless in a custom format, such as protobuf, they can be a value. */
export function decodePayload<Value>(message: InboundMessage, codec: Decoder<Value>, mayBeAbsent: boolean): Value {
  const { chunk, start, head, reception } = message;
  const format = formatOf(codec.decode);
  if (head.payloadSize === 0 && mayBeAbsent && format !== undefined) return undefined as Value;
  if (format !== 'MessagePack') return decodeWith(codec, plainPayload(message));
  const from = message.has(Mark.Shaped) ? reception.peerShapes : reception.peer.dialect;
  return unpack(chunk as Buffer, start, start + head.payloadSize, from) as Value;
}
