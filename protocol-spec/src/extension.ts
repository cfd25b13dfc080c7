import { MAX_METADATA_PAIRS } from './constants.js';
import { readUint, viewOf, writeUint } from './integers.js';
import { ProtocolError } from './protocol-error.js';
import { UUID_SIZE, Uuid } from './uuid.js';

export type Metadata = Readonly<Record<string, string>>;

/** Why a request, a message or a connection failed. */
export interface Reason {
  /** Raised by the application rather than by its Sockety library. */
  readonly application: boolean;
  /** The request is known never to have been handled. */
  readonly unhandled: boolean;
  readonly code: string;
  readonly message: string;
  /** MessagePack, or empty. */
  readonly details: Buffer;
}

class Cursor {
  constructor(
    readonly bytes: Buffer,
    private at: number,
    private readonly end: number,
  ) {}

  get exhausted(): boolean {
    return this.at === this.end;
  }

  /** Steps over `size` bytes, and returns where they start. */
  skip(size: number): number {
    if (this.at + size > this.end) throw new ProtocolError('An extension packet ends in the middle of a field');
    this.at += size;
    return this.at - size;
  }
}

interface Field<Value> {
  size(value: Value): number;
  write(bytes: Buffer, at: number, value: Value): number;
  read(cursor: Cursor): Value;
}

type Layout<Value> = { readonly [Name in keyof Required<Value>]: Field<Value[Name]> };

const uint = (width: number): Field<number> => ({
  size: () => width,
  write: (bytes, at, value) => writeUint(bytes, at, width, value),
  read: (cursor) => readUint(cursor.bytes, cursor.skip(width), width),
});

const [u8, u16, u32, u48] = [1, 2, 4, 6].map(uint);

const converted = <Value, Wire>(
  wire: Field<Wire>,
  to: (value: Value) => Wire,
  from: (wire: Wire) => Value,
): Field<Value> => ({
  size: (value) => wire.size(to(value)),
  write: (bytes, at, value) => wire.write(bytes, at, to(value)),
  read: (cursor) => from(wire.read(cursor)),
});

const flag: Field<boolean> = converted<boolean, number>(u8, Number, Boolean);

/** A field that a later version added at the end of a packet. */
const added = <Value>(field: Field<Value>): Field<Value | undefined> => ({
  size: (value) => (value === undefined ? 0 : field.size(value)),
  write: (bytes, at, value) => (value === undefined ? at : field.write(bytes, at, value)),
  read: (cursor) => (cursor.exhausted ? undefined : field.read(cursor)),
});

const id: Field<Uuid> = {
  size: () => UUID_SIZE,
  write: (bytes, at, value) => value.write(viewOf(bytes), at),
  read: (cursor) => Uuid.read(viewOf(cursor.bytes), cursor.skip(UUID_SIZE)),
};

const blob: Field<Buffer> = {
  size: (value) => 2 + value.length,
  write: (bytes, at, value) => at + 2 + value.copy(bytes, u16.write(bytes, at, value.length)),
  read(cursor) {
    const size = u16.read(cursor);
    const at = cursor.skip(size);
    return cursor.bytes.subarray(at, at + size);
  },
};

const text: Field<string> = {
  size: (value) => 2 + Buffer.byteLength(value),
  write(bytes, at, value) {
    const size = bytes.write(value, at + 2);
    return u16.write(bytes, at, size) + size;
  },
  read(cursor) {
    const size = u16.read(cursor);
    const at = cursor.skip(size);
    return cursor.bytes.toString('utf8', at, at + size);
  },
};

const pairs: Field<Metadata> = {
  size(value) {
    let size = 2;
    for (const key of Object.keys(value)) size += text.size(key) + text.size(value[key]);
    return size;
  },
  write(bytes, start, value) {
    const keys = Object.keys(value);
    let at = u16.write(bytes, start, keys.length);
    for (const key of keys) at = text.write(bytes, text.write(bytes, at, key), value[key]);
    return at;
  },
  read(cursor) {
    const entries: [string, string][] = [];
    const count = u16.read(cursor);
    if (count > MAX_METADATA_PAIRS) throw new ProtocolError(`A Metadata packet declares ${count} pairs`);
    while (entries.length < count) entries.push([text.read(cursor), text.read(cursor)]);
    return Object.fromEntries(entries);
  },
};

const texts: Field<readonly string[]> = {
  size: (value) => value.reduce((size, item) => size + text.size(item), 2),
  write: (bytes, start, value) =>
    value.reduce((at, item) => text.write(bytes, at, item), u16.write(bytes, start, value.length)),
  read(cursor) {
    const items: string[] = [];
    for (let left = u16.read(cursor); left > 0; left--) items.push(text.read(cursor));
    return items;
  },
};

function struct<Value>(layout: Layout<Value>): Field<Value> {
  const names = Object.keys(layout) as (keyof Value)[];
  return {
    size: (value) => names.reduce((size, name) => size + layout[name].size(value[name]), 0),
    write: (bytes, start, value) => names.reduce((at, name) => layout[name].write(bytes, at, value[name]), start),
    read(cursor) {
      const value = {} as Value;
      for (const name of names) {
        const field = layout[name].read(cursor);
        if (field !== undefined) value[name] = field;
      }
      return value;
    },
  };
}

const reason = struct<Reason>({ application: flag, unhandled: flag, code: text, message: text, details: blob });

interface Hello {
  readonly patience: number;
  readonly maxFiles: number;
  readonly maxHeadSize: number;
  readonly credentials: Buffer;
  // Version 1 has none of these.
  readonly version?: number;
  readonly byteBudget?: number;
  readonly takesShapes?: boolean;
}

/** The packets of the extension, less Deadline. The specification says what each means. */
export type ExtensionPacket =
  | ({ kind: 'hello' } & Hello)
  | { kind: 'metadata'; metadata: Metadata }
  | { kind: 'credit'; head: number; part: number; limit: number }
  | { kind: 'budget'; bytes: number; messages: number }
  | { kind: 'stop'; head: number; part: number }
  | { kind: 'cut'; part: number }
  | { kind: 'cancel'; id: Uuid; timedOut: boolean }
  | { kind: 'failure'; id: Uuid; reason: Reason }
  | { kind: 'abort'; reason: Reason }
  | { kind: 'ping'; token: number }
  | { kind: 'pong'; token: number }
  | { kind: 'done' }
  | { kind: 'close'; handled: number; reason: Reason }
  | { kind: 'release'; id: Uuid }
  | { kind: 'shape'; keys: readonly string[] }
  | { kind: 'blocked'; head: number };

type Kind = ExtensionPacket['kind'];
export type PacketOf<K extends Kind> = Extract<ExtensionPacket, { kind: K }>;

/** Deadline can precede every call, so the encoder and decoder handle its one u32 in place. */
export const DEADLINE_KIND = 0;

// In wire order: the first is kind 1.
const BODIES: { [K in Kind]: Field<Omit<PacketOf<K>, 'kind'>> } = {
  hello: struct<Hello>({
    patience: u32,
    maxFiles: u32,
    maxHeadSize: u32,
    credentials: blob,
    version: added(u8),
    byteBudget: added(u32),
    takesShapes: added(flag),
  }),
  metadata: struct({ metadata: pairs }),
  credit: struct({ head: u48, part: u32, limit: u48 }),
  budget: struct({ bytes: u32, messages: u32 }),
  stop: struct({ head: u48, part: u32 }),
  cut: struct({ part: u32 }),
  cancel: struct({ id, timedOut: flag }),
  failure: struct({ id, reason }),
  abort: struct({ reason }),
  ping: struct({ token: u32 }),
  pong: struct({ token: u32 }),
  done: struct({}),
  close: struct({ handled: u48, reason }),
  release: struct({ id }),
  shape: struct({ keys: texts }),
  blocked: struct({ head: u48 }),
};

const KINDS = Object.keys(BODIES) as Kind[];
const bodyOf = (kind: Kind): Field<object> => BODIES[kind];

/** The length of an extension packet: its kind and its fields. */
export function extensionSize(packet: ExtensionPacket): number {
  return 1 + bodyOf(packet.kind).size(packet);
}

export function writeExtension(bytes: Buffer, at: number, packet: ExtensionPacket): number {
  bytes[at] = KINDS.indexOf(packet.kind) + 1;
  return bodyOf(packet.kind).write(bytes, at + 1, packet);
}

/** Returns null for a kind from a later version. Fields from a later version are passed over. */
export function readExtension(bytes: Buffer, start: number, end: number): ExtensionPacket | null {
  const kind: Kind | undefined = KINDS[bytes[start] - 1];
  if (kind === undefined) return null;
  return Object.assign(bodyOf(kind).read(new Cursor(bytes, start + 1, end)), { kind }) as ExtensionPacket;
}
