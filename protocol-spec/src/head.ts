import { readAction } from './action-cache.js';
import { Mark, PacketType } from './constants.js';
import { narrowest, readUint, type Widths, writeUint } from './integers.js';
import { hex, ProtocolError } from './protocol-error.js';
import { UUID_SIZE, Uuid } from './uuid.js';

export interface FileEntry {
  readonly name: string;
  readonly size: number;
}

/** What a message or a response says of itself before its parts. */
export interface Head {
  readonly id: Uuid;
  /** The message that a response answers; null in a message. */
  readonly parent: Uuid | null;
  /** Empty in a response. */
  readonly action: string;
  /** The bytes that `action` takes in UTF-8. */
  readonly actionSize: number;
  readonly expectsReply: boolean;
  /** A sum of `Mark`s; null if the head has no byte for them. */
  readonly marks: number | null;
  readonly hasStream: boolean;
  readonly payloadSize: number;
  readonly files: readonly FileEntry[];
}

export const NO_FILES: readonly never[] = [];

const PAYLOAD_WIDTHS: Widths = [0, 1, 2, 6];
const COUNT_WIDTHS: Widths = [0, 1, 2, 3];
const TOTAL_WIDTHS: Widths = [2, 3, 4, 6];
const FILE_WIDTHS: Widths = [1, 2, 3, 6];
const STREAM_BIT = 2;
const REPLY_BIT = 1;
/** In a head's flags: a byte of marks comes next. */
export const MARKS_BIT = 1;

// Bit 1 of a head's flags and of a file entry's chooses the width of a name's length.
const nameWidth = (flags: number): number => (flags & 2 ? 2 : 1);
const nameFlag = (size: number): number => (size > 0xff ? 2 : 0);
const flagsWidth = (flags: number): number => 1 + (flags & MARKS_BIT);
const payloadWidth = (flags: number): number => PAYLOAD_WIDTHS[flags >> 6];
const countWidth = (flags: number): number => COUNT_WIDTHS[(flags >> 4) & 3];
export const declaresFiles = (flags: number): boolean => (flags & 0x30) !== 0;
const totalWidth = (flags: number): number => (declaresFiles(flags) ? TOTAL_WIDTHS[(flags >> 2) & 3] : 0);
/** By flags: the width of the payload size, file count and total size together. */
const SIZES_WIDTHS = Uint8Array.from(
  { length: 256 },
  (_, flags) => payloadWidth(flags) + countWidth(flags) + totalWidth(flags),
);
const fileWidth = (flags: number): number => FILE_WIDTHS[flags >> 2];
const entryFlags = (size: number, nameSize: number): number => (narrowest(FILE_WIDTHS, size) << 2) | nameFlag(nameSize);
const isResponse = (first: number): boolean => (first & 0xf0) === PacketType.Response;

export const reservedFlag = (where: string, flags: number): ProtocolError =>
  new ProtocolError(`${where} has a reserved flag set: ${hex(flags)}`);

function totalSize(files: readonly FileEntry[]): number {
  let total = 0;
  for (const file of files) total += file.size;
  return total;
}

/** Whether it promises that all of its payload follows it in one packet. */
export const promisesWhole = ({ marks }: Head): boolean => marks !== null && (marks & (Mark.Shaped | Mark.Whole)) !== 0;

/** What keeping an open message costs its receiver, by a rule that both ends apply. */
export function weighHead(size: number, fileCount: number): number {
  return size + 128 * fileCount;
}

/** The first byte of the packet that carries `head`, less the width of its length. */
export function headPacket(head: Head): number {
  const type = head.parent === null ? PacketType.Message : PacketType.Response;
  return type | (head.hasStream ? STREAM_BIT : 0) | (head.expectsReply ? REPLY_BIT : 0);
}

export function headFlags({ actionSize, payloadSize, files, marks }: Head): number {
  const payloadFlags = payloadSize === 0 ? 0 : payloadSize < 0x100 ? 0x40 : payloadSize < 0x10000 ? 0x80 : 0xc0;
  const flags = payloadFlags | nameFlag(actionSize) | (marks === null ? 0 : MARKS_BIT);
  return files.length === 0 ? flags : flags | filesFlags(files);
}

function filesFlags(files: readonly FileEntry[]): number {
  return (narrowest(COUNT_WIDTHS, files.length) << 4) | (narrowest(TOTAL_WIDTHS, totalSize(files)) << 2);
}

/** The bytes that `writeHead` writes. */
export function headSize(head: Head, flags: number = headFlags(head)): number {
  const subject = head.parent === null ? nameWidth(flags) + head.actionSize : UUID_SIZE;
  return (
    flagsWidth(flags) + UUID_SIZE + subject + SIZES_WIDTHS[flags] + (declaresFiles(flags) ? entriesSize(head.files) : 0)
  );
}

function entriesSize(files: readonly FileEntry[]): number {
  let size = 0;
  for (const file of files) {
    const nameSize = Buffer.byteLength(file.name);
    const entry = entryFlags(file.size, nameSize);
    size += 1 + fileWidth(entry) + nameWidth(entry) + nameSize;
  }
  return size;
}

export function writeHead(bytes: Buffer, view: DataView, start: number, head: Head, flags: number): number {
  let at = start;
  bytes[at++] = flags;
  if (head.marks !== null) bytes[at++] = head.marks;
  if (head.parent !== null) at = head.parent.write(view, at);
  at = head.id.write(view, at);
  if (head.parent === null) at = writeName(bytes, at, flags, head.action, head.actionSize);
  at = writeUint(bytes, at, payloadWidth(flags), head.payloadSize);
  return declaresFiles(flags) ? writeFiles(bytes, at, flags, head.files) : at;
}

function writeFiles(bytes: Buffer, start: number, flags: number, files: readonly FileEntry[]): number {
  let at = writeUint(bytes, start, countWidth(flags), files.length);
  at = writeUint(bytes, at, totalWidth(flags), totalSize(files));
  for (const { name, size } of files) {
    const nameSize = Buffer.byteLength(name);
    const entry = entryFlags(size, nameSize);
    bytes[at++] = entry;
    at = writeUint(bytes, at, fileWidth(entry), size);
    at = writeName(bytes, at, entry, name, nameSize);
  }
  return at;
}

function writeName(bytes: Buffer, start: number, flags: number, name: string, size: number): number {
  const at = writeUint(bytes, start, nameWidth(flags), size);
  // A short ASCII name is copied sooner than a call into C++ returns.
  if (size === name.length && size < 64) for (let i = 0; i < size; i++) bytes[at + i] = name.charCodeAt(i);
  else bytes.write(name, at);
  return at + size;
}

/** Where the fields before the file entries end; past `end` if they are not all there. */
export function fieldsEnd(first: number, bytes: Buffer, start: number, end: number): number {
  if (start === end) return end + 1;
  const flags = bytes[start];
  const afterId = start + flagsWidth(flags) + UUID_SIZE;
  if (isResponse(first)) return afterId + UUID_SIZE + SIZES_WIDTHS[flags];
  const width = nameWidth(flags);
  return afterId + width > end ? end + 1 : afterId + width + readUint(bytes, afterId, width) + SIZES_WIDTHS[flags];
}

/** The number of files declared by the fields from `start` to `end`. */
export function fileCount(bytes: Buffer, start: number, end: number): number {
  const flags = bytes[start];
  return readUint(bytes, end - totalWidth(flags) - countWidth(flags), countWidth(flags));
}

/** Where the file entry at `start` ends; past `end` if it is not all there. */
export function entryEnd(bytes: Buffer, start: number, end: number): number {
  if (start === end) return end + 1;
  const flags = bytes[start];
  if (flags & 0xf1) throw reservedFlag('A file entry', flags);
  const afterSize = start + 1 + fileWidth(flags);
  const width = nameWidth(flags);
  return afterSize + width > end ? end + 1 : afterSize + width + readUint(bytes, afterSize, width);
}

/** Reads a head that is known to be whole. `first` is the first byte of the packet that began it. */
export function readHead(first: number, bytes: Buffer, view: DataView, start: number): Head {
  const flags = bytes[start];
  let at = start + flagsWidth(flags);
  let parent: Uuid | null = null;
  let action = '';
  let actionSize = 0;
  if (isResponse(first)) {
    parent = Uuid.read(view, at);
    at += UUID_SIZE;
  }
  const id = Uuid.read(view, at);
  at += UUID_SIZE;
  if (parent === null) {
    actionSize = readUint(bytes, at, nameWidth(flags));
    at += nameWidth(flags) + actionSize;
    action = readAction(bytes, view, at - actionSize, at);
  }
  return {
    id,
    parent,
    action,
    actionSize,
    expectsReply: (first & REPLY_BIT) !== 0,
    marks: flags & MARKS_BIT ? bytes[start + 1] : null,
    hasStream: (first & STREAM_BIT) !== 0,
    payloadSize: readUint(bytes, at, payloadWidth(flags)),
    files: declaresFiles(flags) ? readFiles(bytes, at + payloadWidth(flags), flags) : NO_FILES,
  };
}

function readFiles(bytes: Buffer, start: number, flags: number): FileEntry[] {
  const count = readUint(bytes, start, countWidth(flags));
  const total = readUint(bytes, start + countWidth(flags), totalWidth(flags));
  const files: FileEntry[] = [];
  for (let at = start + countWidth(flags) + totalWidth(flags); files.length < count; ) {
    const entry = bytes[at];
    const end = entryEnd(bytes, at, bytes.length);
    const name = bytes.toString('utf8', at + 1 + fileWidth(entry) + nameWidth(entry), end);
    files.push({ name, size: readUint(bytes, at + 1, fileWidth(entry)) });
    at = end;
  }
  if (totalSize(files) !== total) {
    throw new ProtocolError(`A head declares ${total} bytes of files, but its entries add up to ${totalSize(files)}`);
  }
  return files;
}
