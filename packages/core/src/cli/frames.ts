import { FastReply, type Frame, type Head, Mark, NO_DEADLINE, Part } from '@sockety/protocol-spec';
import { toJson } from '../http/json.js';
import { count } from './progress.js';

/** The bytes that are shown of each packet. */
export const PREVIEW_SIZE = 24;

const MARK_NAMES: Readonly<Record<number, string>> = {
  [Mark.Last]: 'Last',
  [Mark.Shaped]: 'Shaped',
  [Mark.Nested]: 'Nested',
  [Mark.ShapedItems]: 'ShapedItems',
  [Mark.Whole]: 'Whole',
};

/** The name of a code that has one, or else its number. */
export function fastReplyName(code: number): string {
  return FastReply[code] ?? `FastReply(${code})`;
}

function partLabel(part: number): string {
  return part === Part.Payload ? 'payload' : part === Part.Stream ? 'stream' : `file[${part - Part.FirstFile}]`;
}

function preview(bytes: Buffer, size: number): string {
  const shown = bytes.subarray(0, PREVIEW_SIZE);
  const text = shown.toString('latin1').replace(/[^ -~]/g, '.');
  return `${count(size, 'byte')}  ${shown.toString('hex')}${size > PREVIEW_SIZE ? '...' : ''}  |${text}|`;
}

/** A bit that a later version has given a meaning is shown as its number. */
function markNames(marks: number): string[] {
  const bits = Array.from({ length: 8 }, (_, place) => marks & (1 << place)).filter((bit) => bit !== 0);
  return bits.map((bit) => MARK_NAMES[bit] ?? `0x${bit.toString(16)}`);
}

function headFields({ id, parent, action, expectsReply, marks, hasStream, payloadSize, files }: Head): object {
  return {
    ...(parent === null ? { action } : { to: parent }),
    id,
    expectsReply,
    marks: marks ? markNames(marks) : undefined,
    payload: payloadSize || undefined,
    stream: hasStream || undefined,
    files: files.length > 0 ? files : undefined,
  };
}

function line(kind: string, fields: object, rest?: string): string {
  const pairs = Object.entries(fields).filter(([, value]) => value !== undefined);
  const words = pairs.map(([name, value]) => `${name}=${name === 'part' ? partLabel(value) : toJson(value)}`);
  return [kind.padEnd(9), ...words, rest ?? ''].join(' ').trimEnd();
}

/** One line for a frame. `size` is that of the whole packet, where the frame holds only its first bytes. */
export function describeFrame(frame: Frame, size?: number): string {
  const { kind, ...fields } = frame;
  switch (frame.kind) {
    case 'head':
      return line(frame.head.parent ? 'response' : 'message', { channel: frame.channel, ...headFields(frame.head) });
    case 'bytes':
      return line(kind, { ...fields, bytes: undefined }, preview(frame.bytes, size ?? frame.bytes.length));
    case 'fastReply':
      return line(kind, { to: frame.id }, fastReplyName(frame.code));
    case 'deadline':
      return frame.remaining === NO_DEADLINE ? line(kind, fields, '(for ever)') : line(kind, fields);
    case 'hello':
      // Transcripts get pasted into bug reports.
      return line(kind, { ...fields, credentials: frame.credentials.length > 0 ? 'hidden' : undefined });
    default:
      return line(kind, fields);
  }
}
