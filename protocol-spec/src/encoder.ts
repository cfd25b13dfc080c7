import { EXTENDED_OPENING, type Mark, PacketType, Part } from './constants.js';
import { DEADLINE_KIND, type ExtensionPacket, extensionSize, writeExtension } from './extension.js';
import { type Head, headFlags, headPacket, headSize, writeHead } from './head.js';
import { lengthWidth, viewOf, writeUint } from './integers.js';
import { writeHeader } from './opening.js';
import { type Batch, SlabWriter } from './slab-writer.js';
import { UUID_SIZE, type Uuid } from './uuid.js';

/** A first byte, a length and a file index. */
const MAX_PREFIX = 8;

/** Longer bodies go to the socket by reference, and must not change until their batch has left. */
export const MAX_COPIED = 16 * 1024;

/** Up to this many bytes, a loop is quicker than the view that `set` needs. */
const MAX_LOOPED = 96;

const indexWidth = (index: number): number => (index === 0 ? 0 : lengthWidth(index));

/** Writes packets. It does no I/O: `take()` gives the bytes. */
export class Encoder extends SlabWriter {
  private channel = 0;
  /** The last head written, for as long as its marks can be changed, and where they are. */
  private markable: Head | null = null;
  private marksAt = 0;

  /** The connection header of a peer that speaks only the base protocol. */
  header(channels: number): void {
    const slab = this.reserve(3);
    this.at = writeHeader(slab, this.at, channels);
  }

  extendedOpening(): void {
    for (const byte of EXTENDED_OPENING) this.byte(byte);
  }

  /** Writes nothing if the channel is already the current one. */
  switchTo(channel: number): void {
    if (channel === this.channel) return;
    this.channel = channel;
    this.twelveBits(PacketType.SwitchShort, PacketType.SwitchLong, channel, 0);
  }

  head(head: Head): void {
    const flags = headFlags(head);
    const size = headSize(head, flags);
    const slab = this.prefix(headPacket(head), size, size);
    this.markable = head.marks === null ? null : head;
    this.marksAt = this.at + 1;
    this.at = writeHead(slab, this.slab.view, this.at, head, flags);
  }

  /** Adds a mark to a head that was just written. Returns false if it is too late for that. */
  addMark(head: Head, mark: Mark): boolean {
    if (head !== this.markable) return false;
    this.slab.bytes[this.marksAt] |= mark;
    return true;
  }

  /** Writes a head in packets of at most `packetSize` bytes: the first as usual, then Continue. */
  headInPieces(head: Head, packetSize: number): void {
    const bytes = Buffer.allocUnsafe(headSize(head));
    writeHead(bytes, viewOf(bytes), 0, head, headFlags(head));
    for (let at = 0; at < bytes.length; at += packetSize) {
      this.body(at === 0 ? headPacket(head) : PacketType.Continue, 0, bytes.subarray(at, at + packetSize));
    }
  }

  /** A Data, Stream or File packet. */
  bytes(part: number, bytes: Uint8Array): void {
    if (part >= Part.FirstFile) this.body(PacketType.File, part - Part.FirstFile, bytes);
    else this.body(part === Part.Payload ? PacketType.Data : PacketType.Stream, 0, bytes);
  }

  /** A Data packet of `size` bytes that lie in `source` from `start` on. */
  payload(source: Uint8Array, start: number, size: number): void {
    if (size > MAX_LOOPED) {
      this.body(PacketType.Data, 0, size === source.length ? source : source.subarray(start, start + size));
      return;
    }
    const slab = this.prefix(PacketType.Data, size, size);
    const { view } = this.slab;
    const end = start + size;
    let { at } = this;
    let from = start;
    for (; from + 4 <= end; from += 4, at += 4)
      view.setInt32(
        at,
        source[from] | (source[from + 1] << 8) | (source[from + 2] << 16) | (source[from + 3] << 24),
        true,
      );
    while (from < end) slab[at++] = source[from++];
    this.at = at;
  }

  /** A StreamEnd or FileEnd packet. A payload ends with its last byte, so nothing is written for it. */
  end(part: number): void {
    if (part === Part.Stream) this.byte(PacketType.StreamEnd);
    if (part < Part.FirstFile) return;
    const index = part - Part.FirstFile;
    this.byte(PacketType.FileEnd | indexWidth(index));
    const slab = this.reserve(3);
    this.at = writeUint(slab, this.at, indexWidth(index), index);
  }

  fastReply(id: Uuid, code: number): void {
    this.twelveBits(PacketType.FastReplyShort, PacketType.FastReplyLong, code, UUID_SIZE);
    this.at = id.write(this.slab.view, this.at);
  }

  abort(): void {
    this.byte(PacketType.Abort);
  }

  heartbeat(): void {
    this.byte(PacketType.Heartbeat);
  }

  goAway(): void {
    this.byte(PacketType.GoAway);
  }

  /** The milliseconds, a u32, that remain for the next head's exchange. */
  deadline(remaining: number): void {
    const slab = this.prefix(PacketType.Extension, 5, 5);
    slab[this.at] = DEADLINE_KIND;
    this.slab.view.setUint32(this.at + 1, remaining, true);
    this.at += 5;
  }

  /** The packet must be within MAX_EXTENSION_SIZE. */
  extension(packet: ExtensionPacket): void {
    const size = extensionSize(packet);
    const slab = this.prefix(PacketType.Extension, size, size);
    this.at = writeExtension(slab, this.at, packet);
  }

  protected override leaveSlab(): Batch {
    this.markable = null;
    return super.leaveSlab();
  }

  private byte(value: number): void {
    const slab = this.reserve(1);
    slab[this.at++] = value;
  }

  /** Writes a channel or a code, and leaves `room` bytes free after it. */
  private twelveBits(short: PacketType, long: PacketType, value: number, room: number): void {
    const slab = this.reserve(2 + room);
    if (value > 15) slab[this.at++] = long | (value >> 8);
    slab[this.at++] = value > 15 ? value : short | value;
  }

  /** Writes a first byte and a length, and leaves `room` bytes free after them. */
  private prefix(first: number, length: number, room: number): Buffer {
    const slab = this.reserve(MAX_PREFIX + room);
    const width = lengthWidth(length);
    slab[this.at] = first | ((width - 1) << 2);
    this.at = writeUint(slab, this.at + 1, width, length);
    return slab;
  }

  private body(first: number, index: number, bytes: Uint8Array): void {
    const copied = bytes.length <= MAX_COPIED;
    const slab = this.prefix(first | indexWidth(index), bytes.length, copied ? bytes.length : 0);
    if (index > 0) this.at = writeUint(slab, this.at, indexWidth(index), index);
    if (copied) {
      slab.set(bytes, this.at);
      this.at += bytes.length;
    } else this.attach(bytes);
  }
}
