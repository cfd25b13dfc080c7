import fc from 'fast-check';
import { type Frame, type Head, Mark, Part, Uuid } from '../../dist/index.js';

/** A number below 2 ** bits, often at the edge between two widths. */
function uint(bits: number) {
  const edges = [4, 8, 16, 24, 32, 48].flatMap((edge) => [2 ** edge - 1, 2 ** edge]).filter((n) => n < 2 ** bits);
  return fc.oneof(fc.constantFrom(0, ...edges), fc.integer({ min: 0, max: 2 ** bits - 1 }));
}

const blob = fc.uint8Array().map((bytes) => Buffer.from(bytes));
const id = fc.uint8Array({ minLength: 16, maxLength: 16 }).map((bytes) => Uuid.read(new DataView(bytes.buffer), 0));
const text = fc.oneof(
  fc.string(),
  fc.string({ unit: 'grapheme' }),
  fc.constantFrom('x'.repeat(255), 'x'.repeat(256), 'é'.repeat(128)),
);
const record = <Fields>(fields: { [Name in keyof Fields]: fc.Arbitrary<Fields[Name]> }) =>
  fc.record(fields, { noNullPrototype: true });
const frame = (kind: Frame['kind'], fields = {}) =>
  record({ kind: fc.constant(kind), ...fields }) as fc.Arbitrary<Frame>;
const reason = record({ application: fc.boolean(), unhandled: fc.boolean(), code: text, message: text, details: blob });

const BASE_SIGNALS = [frame('heartbeat'), frame('goAway'), frame('fastReply', { id, code: uint(12) })];
const EXTENDED_SIGNALS = [
  frame('deadline', { remaining: uint(32) }),
  frame('metadata', { metadata: fc.dictionary(text, text, { noNullPrototype: true }) }),
  frame('credit', { head: uint(48), part: uint(32), limit: uint(48) }),
  frame('budget', { bytes: uint(32), messages: uint(32) }),
  frame('stop', { head: uint(48), part: uint(32) }),
  frame('cancel', { id, timedOut: fc.boolean() }),
  frame('failure', { id, reason }),
  frame('ping', { token: uint(32) }),
  frame('pong', { token: uint(32) }),
  frame('done'),
  frame('close', { handled: uint(48), reason }),
  frame('release', { id }),
];
const WHOLE_OR_SHAPED = Mark.Whole | Mark.Shaped;
const VERSION_2_SIGNALS = [frame('shape', { keys: fc.array(text) }), frame('blocked', { head: uint(48) })];

/** Version 1 has no further fields, and a later Hello may end after any of them. */
function hello(version: number) {
  const first = { patience: uint(32), maxFiles: uint(32), maxHeadSize: uint(32), credentials: blob };
  const added = Object.entries({ version: fc.constant(version), byteBudget: uint(32), takesShapes: fc.boolean() });
  const counts = version === 1 ? [0] : [1, 2, 3];
  return fc.oneof(...counts.map((count) => frame('hello', { ...first, ...Object.fromEntries(added.slice(0, count)) })));
}

// The long ones straddle the size at which the encoder stops copying, and the u16 length.
const long = fc.constantFrom(255, 256, 16_384, 16_385, 65_536).map((size) => Buffer.alloc(size, `${size}`));
const chunks = fc.array(fc.oneof({ arbitrary: blob.filter((bytes) => bytes.length > 0), weight: 9 }, long), {
  maxLength: 3,
});

/** What one packet says. A payload's last packet says two things: its bytes, and its end. */
type Packet = Frame[];

/** Shuffles lists together, and keeps the order within each. */
function interleave(lists: Packet[][], choices: number[]) {
  const left = lists.filter((list) => list.length > 0).map((list) => [...list]);
  const packets: Packet[] = [];
  while (left.length > 0) {
    const at = choices[packets.length % choices.length] % left.length;
    packets.push(left[at].shift() as Packet);
    if (left[at].length === 0) left.splice(at, 1);
  }
  return packets;
}

const choices = fc.array(fc.nat(), { minLength: 1 });

/** The packets of one message or response. A part that is `unsent` bytes short is cut, or its message aborted. */
function message(channel: number, version: number) {
  const extended = version > 0;
  const part = record({ chunks, unsent: fc.oneof({ arbitrary: fc.constant(0), weight: 9 }, uint(44)) });
  return record({
    id,
    to: fc.oneof(id, text),
    expectsReply: fc.boolean(),
    marks: version >= 2 ? fc.option(uint(8).map((marks) => marks & ~WHOLE_OR_SHAPED)) : fc.constant(null),
    payload: part,
    stream: fc.option(part),
    files: fc.array(fc.tuple(text, part), { maxLength: 3 }),
    cuts: extended ? fc.boolean() : fc.constant(false),
    reason: extended ? fc.option(reason) : fc.constant(null),
    choices,
  }).map(({ id, to, expectsReply, marks, payload, stream, files, cuts, reason, choices }): Packet[] => {
    const sizeOf = ({ chunks, unsent }: typeof payload) => chunks.reduce((sum, chunk) => sum + chunk.length, unsent);
    const action = typeof to === 'string' ? to : '';
    const head: Head = {
      id,
      parent: typeof to === 'string' ? null : to,
      action,
      actionSize: Buffer.byteLength(action),
      expectsReply,
      marks,
      hasStream: stream !== null,
      payloadSize: sizeOf(payload),
      files: files.map(([name, file]) => ({ name, size: sizeOf(file) })),
    };
    const parts = [head.payloadSize > 0 ? payload : null, stream, ...files.map(([, file]) => file)];
    const lists = parts.map((content, part) => {
      if (content === null) return [];
      const packets = content.chunks.map((bytes): Packet => [{ kind: 'bytes', channel, part, bytes }]);
      if (content.unsent > 0) packets.push(cuts ? [{ kind: 'cut', channel, part }] : []);
      else if (part === Part.Payload) packets.at(-1)?.push({ kind: 'end', channel, part });
      else packets.push([{ kind: 'end', channel, part }]);
      return packets;
    });
    const aborted = !cuts && parts.some((content) => content?.unsent);
    const ending: Packet = aborted ? [{ kind: 'abort', channel, reason }] : [];
    return [[{ kind: 'head', channel, head }], ...interleave(lists, choices), ending];
  });
}

/** A whole or shaped payload follows its head directly, so nothing may be shuffled in between. */
function wholeMessage(channel: number) {
  const bytes = fc.oneof(
    blob.filter(({ length }) => length > 0),
    long,
  );
  return record({
    id,
    parent: fc.option(id),
    marks: uint(8).filter((marks) => (marks & WHOLE_OR_SHAPED) !== 0),
    bytes,
  }).map(({ id, parent, marks, bytes }): Packet[] => {
    const plain = { action: '', actionSize: 0, expectsReply: false, hasStream: false, files: [] };
    const head: Head = { ...plain, id, parent, marks, payloadSize: bytes.length };
    const part = Part.Payload;
    return [
      [
        { kind: 'head', channel, head },
        { kind: 'bytes', channel, part, bytes },
        { kind: 'end', channel, part },
      ],
    ];
  });
}

/** All that one end of a connection might say: messages on several channels at once, among other packets. */
export const conversation: fc.Arbitrary<Frame[]> = record({
  // 0 stands for the base protocol.
  version: fc.constantFrom(0, 1, 2, 3),
  count: uint(12),
  channels: fc.uniqueArray(uint(12), { maxLength: 3 }),
}).chain(({ version, count, channels }) => {
  const extended = version > 0;
  const opening: Frame = { kind: 'opening', channels: extended ? 4096 : Math.max(count, ...channels) + 1, extended };
  const signal = fc
    .oneof(...BASE_SIGNALS, ...(extended ? EXTENDED_SIGNALS : []), ...(version >= 2 ? VERSION_2_SIGNALS : []))
    .map((frame): Packet => [frame]);
  const lanes = channels.map((channel) => {
    const kinds = [message(channel, version), ...(version >= 2 ? [wholeMessage(channel)] : [])];
    return fc.array(fc.oneof(...kinds), { maxLength: 3 }).map((messages) => messages.flat());
  });
  const greeting = extended ? fc.tuple(hello(version)) : fc.constant([]);
  return fc
    .tuple(greeting, fc.tuple(fc.array(signal), ...lanes), choices)
    .map(([greeting, lists, choices]) => [opening, ...greeting, ...interleave(lists, choices).flat()]);
});
