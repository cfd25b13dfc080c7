import { EXTENDED_OPENING, KINDS, WIDTHS } from './wire.js';

const V4 = /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/;

export interface RawPart {
  size: number;
  chunks: Buffer[];
  ended: boolean;
}

export interface RawMessage {
  channel: number;
  id: string;
  parent: string | null;
  action: string | null;
  reply: boolean;
  payload: RawPart;
  stream: RawPart | null;
  files: (RawPart & { name: string })[];
  aborted: boolean;
}

/** Yields the number of bytes that it needs next. */
type Reading<Value = void> = Generator<number, Value, Buffer>;

export const bytesOf = (part: RawPart | null) => Buffer.concat(part?.chunks ?? []);
export const textOf = (part: RawPart | null) => bytesOf(part).toString();
export const isWhole = ({ payload, stream, files }: RawMessage) =>
  [payload, stream, ...files].every((part) => part?.ended ?? true);

function demand(condition: unknown, fault: string): asserts condition {
  if (!condition) throw new Error(`The library sent ${fault}`);
}

function* uint(width: number): Reading<number> {
  return width === 0 ? 0 : (yield width).readUIntLE(0, width);
}

function* name(flags: number): Reading<string> {
  return (yield yield* uint(WIDTHS.name[(flags >> 1) & 1])).toString();
}

function* uuid(): Reading<string> {
  const id = (yield 16).toString('hex').replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  demand(V4.test(id), `an id that is not a v4 UUID: ${id}`);
  return id;
}

/**
 * Reads what the library sends, with none of its code. It is as demanding as the other JavaScript implementation:
 * `push` throws at whatever would break that one.
 */
export class RawReader {
  readonly messages: RawMessage[] = [];
  readonly fastReplies: { id: string; code: number }[] = [];
  readonly extensions: { kind: (typeof KINDS)[number]; fields: Buffer }[] = [];
  heartbeats = 0;
  goAways = 0;
  private current = 0;
  private readonly last = new Map<number, RawMessage>();
  private unread: Buffer = Buffer.alloc(0);
  private offset = 0;
  private readonly reading = this.connection();
  private needed = this.reading.next().value as number;

  constructor(
    private readonly channels: number,
    private readonly extended: boolean,
  ) {}

  push(chunk: Buffer) {
    this.unread = Buffer.concat([this.unread, chunk]);
    while (this.unread.length >= this.needed) {
      const bytes = this.unread.subarray(0, this.needed);
      this.unread = this.unread.subarray(this.needed);
      this.offset += bytes.length;
      this.needed = this.reading.next(bytes).value as number;
    }
  }

  private *connection(): Reading {
    demand((yield EXTENDED_OPENING.length).equals(EXTENDED_OPENING), 'another opening');
    for (;;) yield* this.packet(yield* uint(1));
  }

  private *packet(first: number): Reading {
    const type = first >> 4;
    const low = first & 15;
    if (type <= 1) {
      this.current = type === 0 ? low : (low << 8) | (yield* uint(1));
      demand(this.current < this.channels, `a switch to channel ${this.current} of ${this.channels}`);
    } else if (type === 3 || type === 4) {
      const code = type === 3 ? low : (low << 8) | (yield* uint(1));
      this.fastReplies.push({ code, id: yield* uuid() });
    } else if (type === 0xd) this.end(this.open.files[yield* uint(WIDTHS.index[low])]);
    else if (first === 0x80) this.end(this.open.stream);
    else if (first === 0x90) this.open.aborted = true;
    else if (first === 0xa0) this.heartbeats++;
    else if (first === 0xb0) this.goAways++;
    else yield* this.sized(type, low, yield* uint(WIDTHS.length[low >> 2]));
  }

  private *sized(type: number, low: number, length: number): Reading {
    if (type === 2 || type === 5) yield* this.head(type === 5, low, length);
    else if (type === 7) yield* this.body(this.open.stream, length);
    else if (type === 0xc) {
      demand(low >> 2 < 3, 'a File packet with a u32 length');
      yield* this.body(this.open.files[yield* uint(WIDTHS.index[low & 3])], length);
    } else if (type === 0xe) {
      const { payload } = this.open;
      yield* this.body(payload, length);
      payload.ended = missing(payload) === 0;
    } else {
      demand(type === 0xf && this.extended, `a packet of type ${type.toString(2)}`);
      const bytes = yield length;
      this.extensions.push({ kind: KINDS[bytes[0]], fields: bytes.subarray(1) });
    }
  }

  private *head(isResponse: boolean, low: number, length: number): Reading {
    const before = this.last.get(this.current);
    demand(before === undefined || isWhole(before), `a head on channel ${this.current}, which is busy or aborted`);
    const end = this.offset + length;
    const flags = yield* uint(1);
    const parent = isResponse ? yield* uuid() : null;
    const id = yield* uuid();
    const action = isResponse ? null : yield* name(flags);
    const size = yield* uint(WIDTHS.payload[flags >> 6]);
    const count = yield* uint(WIDTHS.count[(flags >> 4) & 3]);
    let total = count === 0 ? 0 : yield* uint(WIDTHS.total[(flags >> 2) & 3]);
    const files = [];
    while (files.length < count) {
      const entry = yield* uint(1);
      const fileSize = yield* uint(WIDTHS.file[entry >> 2]);
      total -= fileSize;
      files.push({ size: fileSize, name: yield* name(entry), chunks: [], ended: false });
    }
    demand(total === 0, 'a wrong total of file sizes');
    demand(this.offset === end, 'a head that is not one whole packet');
    const payload = { size, chunks: [], ended: size === 0 };
    const stream = low & 2 ? { size: Number.POSITIVE_INFINITY, chunks: [], ended: false } : null;
    const reply = (low & 1) === 1;
    const message = { channel: this.current, id, parent, action, reply, payload, stream, files, aborted: false };
    this.last.set(this.current, message);
    this.messages.push(message);
  }

  private *body(part: RawPart | null | undefined, length: number): Reading {
    demand(part && !part.ended && length <= missing(part), 'bytes that it did not declare');
    demand(length > 0, 'an empty packet');
    part.chunks.push(yield length);
  }

  private end(part: RawPart | null | undefined) {
    demand(part && !part.ended, 'the end of a part that is not open');
    demand(part.size === Number.POSITIVE_INFINITY || missing(part) === 0, 'the end of a short file');
    part.ended = true;
  }

  private get open() {
    const message = this.last.get(this.current);
    demand(message && !message.aborted && !isWhole(message), `a packet on channel ${this.current}, which is not open`);
    return message;
  }
}

const missing = ({ size, chunks }: RawPart) => chunks.reduce((left, chunk) => left - chunk.length, size);
