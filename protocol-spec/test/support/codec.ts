import { createFrameDecoder, type DecoderLimits, Encoder, type Frame, Mark } from '../../dist/index.js';

export function cutAt(bytes: Buffer, offsets: number[]) {
  const edges = [0, ...offsets.toSorted((a, b) => a - b), bytes.length];
  return edges.slice(1).map((end, i) => bytes.subarray(edges[i], end));
}

/** Joins neighbouring bytes of one part, since only the cuts decide how many frames those make. */
export function merge(frames: Frame[]) {
  const merged: Frame[] = [];
  for (const frame of frames) {
    const last = merged.at(-1);
    if (frame.kind === 'bytes' && last?.kind === 'bytes' && last.channel === frame.channel && last.part === frame.part)
      merged[merged.length - 1] = { ...last, bytes: Buffer.concat([last.bytes, frame.bytes]) };
    else merged.push(frame);
  }
  return merged;
}

export function decode(chunks: Buffer[], limits?: DecoderLimits) {
  const frames: Frame[] = [];
  const decoder = createFrameDecoder((frame) => frames.push(frame), limits);
  for (const chunk of chunks) decoder.push(chunk);
  return { frames: merge(frames), midPacket: decoder.midPacket };
}

/** With `headPacketSize`, longer heads go on in Continue packets, unless their marks forbid it. */
export function encode(frames: Frame[], headPacketSize?: number) {
  const encoder = new Encoder();
  for (const frame of frames) {
    if ('channel' in frame) encoder.switchTo(frame.channel);
    if (
      frame.kind === 'head' &&
      headPacketSize !== undefined &&
      !((frame.head.marks ?? 0) & (Mark.Whole | Mark.Shaped))
    )
      encoder.headInPieces(frame.head, headPacketSize);
    else write(encoder, frame);
  }
  return Buffer.concat(encoder.take().buffers);
}

function write(encoder: Encoder, frame: Frame) {
  switch (frame.kind) {
    case 'opening':
      return frame.extended ? encoder.extendedOpening() : encoder.header(frame.channels);
    case 'head':
      return encoder.head(frame.head);
    case 'bytes':
      return encoder.bytes(frame.part, frame.bytes);
    case 'end':
      return encoder.end(frame.part);
    case 'abort':
      return frame.reason === null ? encoder.abort() : encoder.extension({ kind: 'abort', reason: frame.reason });
    case 'fastReply':
      return encoder.fastReply(frame.id, frame.code);
    case 'heartbeat':
      return encoder.heartbeat();
    case 'goAway':
      return encoder.goAway();
    case 'deadline':
      return encoder.deadline(frame.remaining);
    default:
      return encoder.extension(frame);
  }
}
