import type { ExtensionPacket, Reason } from './extension.js';
import type { Head } from './head.js';
import type { Uuid } from './uuid.js';

/** Legal packets that do little or no work, by what each costs of a rate limit. */
export const enum Noise {
  /** A packet with one byte of a longer part. */
  Trickle = 1,
  /** Work that was begun and then given up. */
  Churn = 10,
  /** A packet that carries nothing. */
  Idle = 100,
}

export type ControlPacket = Exclude<ExtensionPacket, { kind: 'cut' | 'abort' }>;

/** Takes what a `Decoder` finds. `Message` is the sink's own record of a head, handed back with its parts. */
export interface FrameSink<Message> {
  opening(channels: number, extended: boolean): void;
  /** If all of the payload came straight after the head, it lies in `input` from `start`, and is not reported again. */
  head(head: Head, input: Buffer | null, start: number, channel: number): Message;
  /** A view of the input. A packet that was cut arrives in as many pieces. */
  bytes(message: Message, part: number, bytes: Buffer): void;
  /** `cut` marks a part that ended early because its receiver stopped it. */
  end(message: Message, part: number, cut: boolean): void;
  abort(message: Message, reason: Reason | null): void;
  fastReply(id: Uuid, code: number): void;
  heartbeat(): void;
  goAway(): void;
  deadline(remaining: number): void;
  control(packet: ControlPacket): void;
  noise(cost: Noise): void;
}

export interface DecoderLimits {
  readonly maxFiles: number;
  readonly maxHeadSize: number;
}
