import { Part } from './constants.js';
import { Decoder } from './decoder.js';
import type { Reason } from './extension.js';
import type { ControlPacket, DecoderLimits, FrameSink } from './frame-sink.js';
import type { Head } from './head.js';
import type { Uuid } from './uuid.js';

/** One thing that a peer said, as plain data. */
export type Frame =
  | { kind: 'opening'; channels: number; extended: boolean }
  | { kind: 'head'; channel: number; head: Head }
  | { kind: 'bytes'; channel: number; part: number; bytes: Buffer }
  | { kind: 'end'; channel: number; part: number }
  | { kind: 'cut'; channel: number; part: number }
  | { kind: 'abort'; channel: number; reason: Reason | null }
  | { kind: 'fastReply'; id: Uuid; code: number }
  | { kind: 'heartbeat' }
  | { kind: 'goAway' }
  | { kind: 'deadline'; remaining: number }
  | ControlPacket;

const PROTOCOL_LIMITS: DecoderLimits = { maxFiles: 2 ** 24, maxHeadSize: 2 ** 30 };

/** A decoder for tools and tests, which reports each frame as an object. */
export function createFrameDecoder(
  emit: (frame: Frame) => void,
  limits: DecoderLimits = PROTOCOL_LIMITS,
): Decoder<number> {
  const sink: FrameSink<number> = {
    opening: (channels, extended) => emit({ kind: 'opening', channels, extended }),
    head(head, input, start, channel) {
      emit({ kind: 'head', channel, head });
      if (input !== null) {
        sink.bytes(channel, Part.Payload, input.subarray(start, start + head.payloadSize));
        sink.end(channel, Part.Payload, false);
      }
      return channel;
    },
    bytes: (channel, part, bytes) => emit({ kind: 'bytes', channel, part, bytes }),
    end: (channel, part, cut) => emit({ kind: cut ? 'cut' : 'end', channel, part }),
    abort: (channel, reason) => emit({ kind: 'abort', channel, reason }),
    fastReply: (id, code) => emit({ kind: 'fastReply', id, code }),
    heartbeat: () => emit({ kind: 'heartbeat' }),
    goAway: () => emit({ kind: 'goAway' }),
    deadline: (remaining) => emit({ kind: 'deadline', remaining }),
    control: emit,
    noise() {},
  };
  return new Decoder(sink, limits);
}
