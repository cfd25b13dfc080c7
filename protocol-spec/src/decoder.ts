import { Accumulator } from './accumulator.js';
import { brokenPromise, overlongHead } from './channel.js';
import { ChannelTable } from './channel-table.js';
import {
  EARLY_BYTES,
  EXTENDED_OPENING,
  MAX_CHANNELS,
  MAX_EXTENSION_SIZE,
  MAX_NAME_SIZE,
  PacketType,
  Part,
} from './constants.js';
import { DEADLINE_KIND, readExtension } from './extension.js';
import { type DecoderLimits, type FrameSink, Noise } from './frame-sink.js';
import { declaresFiles, fieldsEnd, promisesWhole, readHead } from './head.js';
import { readUint, viewOf } from './integers.js';
import { headerSize, matchOpening, readHeader } from './opening.js';
import { hex, ProtocolError } from './protocol-error.js';
import { UUID_SIZE, Uuid } from './uuid.js';

const enum Stage {
  Opening,
  Base,
  Extended,
  Stopped,
}

/** In place of a part number: the bytes belong to a head. */
const HEAD = -1;

/** A Continue packet shorter than this counts as noise. */
const SHORT_CONTINUE = 64;

/** A chunk this long was most likely cut by the size of a read, so the rest of a small payload is worth waiting for. */
const FULL_READ = 8 * 1024;
/** The longest head that has no files. */
const MAX_PLAIN_HEAD = MAX_NAME_SIZE + 32;

const lengthWidthOf = (first: number): number => ((first >> 2) & 3) + 1;

/**
 * Turns one direction of a connection into frames, however its bytes are cut, and checks them.
 * `push` throws a ProtocolError at the first fault. Input must not change afterwards: frames hold views of it.
 *
 * Each method that reads a packet returns the offset after it, or the negative of the size that it needs.
 */
export class Decoder<Message> {
  private stage = Stage.Opening;
  private readonly channels: ChannelTable<Message>;
  /** The start of a packet that was cut, and the size at which it is worth another look. */
  private stash: Accumulator | null = null;
  private needed = 0;
  /** The body that is passing through. Only a payload that follows its head whole is ever stashed. */
  private bodyPart = HEAD;
  private bodyLeft = 0;
  private switchEnd = -1;
  /** While it is on hold: the input that waits. */
  private unread: Buffer[] | null = null;

  constructor(
    private readonly sink: FrameSink<Message>,
    limits: DecoderLimits,
  ) {
    this.channels = new ChannelTable(sink, limits);
  }

  /** Whether the bytes so far end inside a packet. */
  get midPacket(): boolean {
    return this.stash !== null || this.bodyLeft > 0;
  }

  push(chunk: Buffer): void {
    let at = 0;
    while (this.stash !== null) {
      const { stash } = this;
      const end = Math.min(chunk.length, at + this.needed - stash.length);
      stash.append(chunk, at, end);
      at = end;
      if (stash.length < this.needed) return;
      this.stash = null;
      this.read(stash.view(), 0);
    }
    this.read(chunk, at);
  }

  get onHold(): boolean {
    return this.unread !== null;
  }

  /** Keeps all further input as it is, even in the middle of a `push`, until `resume`. */
  hold(): void {
    this.unread ??= [];
  }

  resume(): void {
    const { unread } = this;
    this.unread = null;
    for (const chunk of unread ?? []) this.push(chunk);
  }

  /** Ignores all further input, even in the middle of a `push`. */
  stop(): void {
    this.stage = Stage.Stopped;
  }

  /** Takes a peer that sent a whole header, and then nothing to tell it from an extended one, as a base peer. */
  assumeBase(): void {
    const { stash } = this;
    if (this.stage !== Stage.Opening || stash === null || stash.length < headerSize(stash.bytes, 0)) return;
    this.stash = null;
    this.read(stash.view(), this.header(stash.view(), 0));
  }

  private read(bytes: Buffer, start: number): void {
    let view: DataView | undefined;
    this.switchEnd = -1;
    for (let at = start; at < bytes.length && this.stage !== Stage.Stopped; ) {
      if (this.unread !== null) {
        this.unread.push(bytes.subarray(at));
        return;
      }
      let next: number;
      if (this.bodyLeft > 0) next = this.body(bytes, at);
      else if (this.stage === Stage.Opening) next = this.opening(bytes, at);
      else {
        view ??= viewOf(bytes);
        next = this.packet(bytes, view, at);
      }
      if (next < 0) {
        this.needed = -next;
        this.stash = new Accumulator(this.needed);
        this.stash.append(bytes, at, bytes.length);
        return;
      }
      at = next;
    }
  }

  private opening(bytes: Buffer, at: number): number {
    const matched = matchOpening(bytes, at);
    if (matched < EXTENDED_OPENING.length)
      return at + matched === bytes.length ? -(matched + 1) : this.header(bytes, at);
    this.stage = Stage.Extended;
    this.sink.opening(MAX_CHANNELS, true);
    return at + matched;
  }

  private header(bytes: Buffer, at: number): number {
    const size = headerSize(bytes, at);
    if (at + size > bytes.length) return -size;
    this.stage = Stage.Base;
    this.sink.opening(readHeader(bytes, at), false);
    return at + size;
  }

  private packet(bytes: Buffer, view: DataView, at: number): number {
    const first = bytes[at];
    switch (first & 0xf0) {
      case PacketType.Message:
      case PacketType.Response:
        return this.head(bytes, view, at);
      case PacketType.FastReplyShort:
        return this.fastReply(bytes, view, at, 1);
      case PacketType.FastReplyLong:
        return this.fastReply(bytes, view, at, 2);
      case PacketType.Data:
        return this.beginBody(bytes, at, Part.Payload);
      case PacketType.Stream:
        return this.beginBody(bytes, at, Part.Stream);
      case PacketType.File:
        return this.beginBody(bytes, at, Part.FirstFile);
      case PacketType.Continue:
        return this.beginBody(bytes, at, HEAD);
      case PacketType.FileEnd:
        return this.fileEnd(bytes, at);
      case PacketType.SwitchShort:
        return this.switchChannel(bytes, at, 1);
      case PacketType.SwitchLong:
        return this.switchChannel(bytes, at, 2);
      case PacketType.Extension:
        return this.extension(bytes, at);
      default:
        this.singleByte(first);
        return at + 1;
    }
  }

  private head(bytes: Buffer, view: DataView, at: number): number {
    const first = bytes[at];
    const width = lengthWidthOf(first);
    const start = at + 1 + width;
    if (start > bytes.length) return at - start;
    const size = readUint(bytes, at + 1, width);
    const end = start + size;
    this.channels.expectHead(size);

    const afterFields = end > bytes.length ? end + 1 : fieldsEnd(first, bytes, start, end);
    // Waiting for a short head keeps it together with its payload, wherever a read has cut it.
    if (end > bytes.length && size <= MAX_PLAIN_HEAD && this.channels.takesMarks) return at - end;
    if (afterFields > end || declaresFiles(bytes[start])) {
      this.channels.beginHead(first);
      this.bodyPart = HEAD;
      this.bodyLeft = size;
      return start;
    }
    this.channels.expectFlags(bytes[start]);
    if (afterFields < end) throw overlongHead();
    const head = readHead(first, bytes, view, start);
    if (promisesWhole(head) && (head.payloadSize === 0 || head.payloadSize > EARLY_BYTES)) throw brokenPromise();
    const payloadEnd = head.payloadSize === 0 ? -1 : wholePayloadEnd(bytes, end, head.payloadSize);
    if (payloadEnd >= 0 && payloadEnd <= bytes.length) {
      this.channels.head(head, size, bytes, payloadEnd - head.payloadSize);
      return payloadEnd;
    }
    if (promisesWhole(head)) return at - promisedPayloadEnd(bytes, end, head.payloadSize);
    if (payloadEnd >= 0 && head.payloadSize <= EARLY_BYTES && bytes.length >= FULL_READ) return at - payloadEnd;
    this.channels.head(head, size, null, 0);
    return end;
  }

  private beginBody(bytes: Buffer, at: number, part: number): number {
    const first = bytes[at];
    const width = lengthWidthOf(first);
    const indexWidth = first & 3;
    if (indexWidth !== 0 && part !== Part.FirstFile) throw unknownPacket(first);
    const start = at + 1 + width + indexWidth;
    if (start > bytes.length) return at - start;
    this.bodyLeft = readUint(bytes, at + 1, width);
    this.bodyPart = part + readUint(bytes, at + 1 + width, indexWidth);
    if (part === HEAD) {
      this.channels.expectContinue();
      if (this.bodyLeft < SHORT_CONTINUE) this.sink.noise(Noise.Idle);
    } else this.channels.expectBytes(this.bodyPart, this.bodyLeft);
    return start;
  }

  private body(bytes: Buffer, at: number): number {
    const end = Math.min(bytes.length, at + this.bodyLeft);
    this.bodyLeft -= end - at;
    if (this.bodyPart === HEAD) this.channels.headBytes(bytes, at, end, this.bodyLeft > 0);
    else this.channels.bytes(this.bodyPart, end - at === bytes.length ? bytes : bytes.subarray(at, end));
    return end;
  }

  private fileEnd(bytes: Buffer, at: number): number {
    if (bytes[at] & 0x0c) throw unknownPacket(bytes[at]);
    const width = bytes[at] & 3;
    if (at + 1 + width > bytes.length) return -(1 + width);
    this.channels.end(Part.FirstFile + readUint(bytes, at + 1, width), false);
    return at + 1 + width;
  }

  private fastReply(bytes: Buffer, view: DataView, at: number, codeSize: number): number {
    const size = codeSize + UUID_SIZE;
    if (at + size > bytes.length) return -size;
    this.sink.fastReply(Uuid.read(view, at + codeSize), readTwelveBits(bytes, at, codeSize));
    return at + size;
  }

  private switchChannel(bytes: Buffer, at: number, size: number): number {
    if (at + size > bytes.length) return -size;
    if (at === this.switchEnd) this.sink.noise(Noise.Idle);
    this.channels.current = readTwelveBits(bytes, at, size);
    this.switchEnd = at + size;
    return at + size;
  }

  private singleByte(first: number): void {
    if (first === PacketType.StreamEnd) this.channels.end(Part.Stream, false);
    else if (first === PacketType.Abort) this.channels.abort(null);
    else if (first === PacketType.Heartbeat) this.sink.heartbeat();
    else if (first === PacketType.GoAway) this.sink.goAway();
    else throw unknownPacket(first);
  }

  private extension(bytes: Buffer, at: number): number {
    const first = bytes[at];
    if (this.stage !== Stage.Extended || first & 3) throw unknownPacket(first);
    const start = at + 1 + lengthWidthOf(first);
    if (start > bytes.length) return at - start;
    const size = readUint(bytes, at + 1, lengthWidthOf(first));
    if (size === 0 || size > MAX_EXTENSION_SIZE) throw new ProtocolError(`An extension packet declares ${size} bytes`);
    const end = start + size;
    if (end > bytes.length) return at - end;

    if (bytes[start] === DEADLINE_KIND) {
      if (size < 5) throw new ProtocolError('A Deadline packet is too short');
      this.sink.deadline(readUint(bytes, start + 1, 4));
      return end;
    }
    const packet = readExtension(bytes, start, end);
    if (packet?.kind === 'hello') this.channels.takesMarks = (packet.version ?? 1) >= 2;
    if (packet === null) this.sink.noise(Noise.Idle);
    else if (packet.kind === 'cut') this.channels.end(packet.part, true);
    else if (packet.kind === 'abort') this.channels.abort(packet.reason);
    else this.sink.control(packet);
    return end;
  }
}

function readTwelveBits(bytes: Buffer, at: number, size: number): number {
  return size === 1 ? bytes[at] & 15 : ((bytes[at] & 15) << 8) | bytes[at + 1];
}

/** The end of a Data packet at `at` that holds all `size` bytes of a payload, or -1 if there is none. */
function wholePayloadEnd(bytes: Buffer, at: number, size: number): number {
  if (at === bytes.length || (bytes[at] & 0xf3) !== PacketType.Data) return -1;
  const width = lengthWidthOf(bytes[at]);
  return at + width < bytes.length && readUint(bytes, at + 1, width) === size ? at + 1 + width + size : -1;
}

/** How far to read on for a payload that must follow its head in one packet, and has not all come. */
function promisedPayloadEnd(bytes: Buffer, at: number, size: number): number {
  const afterLength = at === bytes.length ? at + 1 : at + 1 + lengthWidthOf(bytes[at]);
  const end = afterLength > bytes.length ? afterLength : wholePayloadEnd(bytes, at, size);
  if (end < 0) throw brokenPromise();
  return end;
}

function unknownPacket(first: number): ProtocolError {
  return new ProtocolError(`No packet begins with the byte ${hex(first)}`);
}
