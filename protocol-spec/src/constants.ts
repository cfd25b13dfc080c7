/** The high nibble of a packet's first byte. */
export const enum PacketType {
  SwitchShort = 0x00,
  SwitchLong = 0x10,
  Message = 0x20,
  FastReplyShort = 0x30,
  FastReplyLong = 0x40,
  Response = 0x50,
  Continue = 0x60,
  Stream = 0x70,
  StreamEnd = 0x80,
  Abort = 0x90,
  Heartbeat = 0xa0,
  GoAway = 0xb0,
  File = 0xc0,
  FileEnd = 0xd0,
  Data = 0xe0,
  Extension = 0xf0,
}

/** The fast-reply codes that have a meaning. Any code up to 4095 may be sent. */
export enum FastReply {
  Accept = 0,
  Reject = 1,
  NotImplemented = 2,
  Unauthorized = 3,
  BadRequest = 4,
  InternalError = 5,
}

/** How the parts of a message are numbered. File `i` is part `FirstFile + i`. */
export const enum Part {
  Payload = 0,
  Stream = 1,
  FirstFile = 2,
}

/** The bits of a head's marks, from version 2 of the extension on. */
export const enum Mark {
  /** On a response: no reply follows it. On a message: its first reply is to be the last. */
  Last = 1,
  /** The payload is a value that uses the connection's shapes. */
  Shaped = 2,
  /** On a message: its sender was serving a request of the receiver's, which may be waiting for this one. */
  Nested = 4,
  /** The stream is of items that carry shapes of their own. */
  ShapedItems = 8,
  /** All of the payload follows the head in one packet, as a shaped one always does. */
  Whole = 16,
}

/** The version of the extension that this codec speaks. */
export const VERSION = 2;

export const MAX_CHANNELS = 4096;
export const MAX_FAST_REPLY = 4095;
export const MAX_NAME_SIZE = 0xffff;
export const MAX_BODY_SIZE = 2 ** 48 - 1;

/** The first bytes of a peer that speaks the extension. They are legal base protocol too. */
export const EXTENDED_OPENING: readonly number[] = [0xe2, 0x00, 0x10, 0x10, 0x00, 0xa0];

/** From version 2 on, a Deadline of this many milliseconds says that the caller waits for ever. */
export const NO_DEADLINE = 0xffffffff;

/** The longest extension packet, counted from its kind. */
export const MAX_EXTENSION_SIZE = 64 * 1024;

export const MAX_METADATA_PAIRS = 256;

/** This many bytes at the start of each part may be sent with no credit, out of the byte budget. */
export const EARLY_BYTES = 256 * 1024;

/** The early bytes that may be under way or unread in one direction. */
export const BYTE_BUDGET = 8 * 1024 * 1024;

/** From version 2 on, a receiver may choose a smaller byte budget, down to this. */
export const MIN_BYTE_BUDGET = 64 * 1024;
/** A message with nothing but a payload of up to this size is small. From version 2 on, it waits for the budget. */
export const SMALL_PAYLOAD = 16 * 1024;
/** The part of the byte budget that only small messages may use, from version 2 on. */
export const SMALL_RESERVE = 32 * 1024;
/** The messages that may be under way or undelivered in one direction. */
export const MESSAGE_BUDGET = 16_384;

/** No message may stay open on a channel once those already open weigh this much: see `weighHead`. */
export const MAX_OPEN_WEIGHT = 64 * 1024 * 1024;
