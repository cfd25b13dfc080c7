import { Accumulator } from './accumulator.js';
import { Part } from './constants.js';
import { entryEnd, fieldsEnd, fileCount, type Head, readHead } from './head.js';
import { viewOf } from './integers.js';
import { ProtocolError } from './protocol-error.js';

export function partName(part: number): string {
  return part === Part.Payload ? 'the payload' : part === Part.Stream ? 'the stream' : `file ${part - Part.FirstFile}`;
}

/** A channel whose head has begun but is not whole. */
export class UnfinishedHead {
  /** Bytes and ends (null) of parts that overtook the head, to be replayed after it. */
  readonly early: { part: number; bytes: Buffer | null }[] = [];
  /** The bytes held for this channel. */
  held = 0;
  private readonly received = new Accumulator();
  private scanned = 0;
  private filesLeft = -1;

  constructor(
    private readonly first: number,
    private readonly maxFiles: number,
  ) {}

  get size(): number {
    return this.received.length;
  }

  /** Takes more of the head, and returns it once it is whole. Each entry is scanned once. */
  append(source: Buffer, start: number, end: number): Head | null {
    this.received.append(source, start, end);
    const { bytes, length } = this.received;
    if (this.filesLeft < 0) {
      this.scanned = fieldsEnd(this.first, bytes, 0, length);
      if (this.scanned > length) return null;
      this.filesLeft = fileCount(bytes, 0, this.scanned);
      if (this.filesLeft > this.maxFiles) {
        throw new ProtocolError(
          `A head declares ${this.filesLeft} files; maxFiles is ${this.maxFiles}`,
          'LIMIT_EXCEEDED',
        );
      }
    }
    for (; this.filesLeft > 0; this.filesLeft--) {
      const next = entryEnd(bytes, this.scanned, length);
      if (next > length) return null;
      this.scanned = next;
    }
    if (this.scanned < length) throw overlongHead();
    return readHead(this.first, bytes, viewOf(bytes), 0);
  }
}

export function overlongHead(): ProtocolError {
  return new ProtocolError('A packet goes on past the end of its head');
}

export function brokenPromise(): ProtocolError {
  return new ProtocolError('A payload that is marked as whole or shaped does not follow its head in one packet');
}

const ENDED = -1;

/** A channel whose head is whole and whose parts are arriving. It holds the peer to what the head declared. */
export class OpenMessage<Message> {
  /** By part: the bytes still to come, or ENDED. */
  private readonly left: number[];
  private openParts: number;

  constructor(
    readonly message: Message,
    readonly weight: number,
    head: Head,
    payloadLeft: number,
  ) {
    this.left = [payloadLeft > 0 ? payloadLeft : ENDED, head.hasStream ? Number.POSITIVE_INFINITY : ENDED];
    for (const file of head.files) this.left.push(file.size);
    this.openParts = (payloadLeft > 0 ? 1 : 0) + (head.hasStream ? 1 : 0) + head.files.length;
  }

  get finished(): boolean {
    return this.openParts === 0;
  }

  /** The bytes still to come of an open part. */
  remaining(part: number): number {
    const left = this.left[part] ?? ENDED;
    if (left === ENDED) throw new ProtocolError(`A packet names ${partName(part)}, which is absent or has ended`);
    return left;
  }

  /** Throws unless `size` more bytes fit in the part. */
  expect(part: number, size: number): void {
    const excess = size - this.remaining(part);
    if (excess > 0)
      throw new ProtocolError(`The peer sent ${excess} bytes more than it declared for ${partName(part)}`);
  }

  /** Counts bytes that arrived, and returns how many are left. */
  take(part: number, size: number): number {
    this.expect(part, size);
    this.left[part] -= size;
    return this.left[part];
  }

  end(part: number, cut: boolean): void {
    const missing = this.remaining(part);
    if (missing > 0 && part !== Part.Stream && !cut) {
      throw new ProtocolError(`The peer ended ${partName(part)} ${missing} bytes short of its declared size`);
    }
    this.left[part] = ENDED;
    this.openParts--;
  }
}
