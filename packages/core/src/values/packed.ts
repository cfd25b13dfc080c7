import { copyOf, workspace } from './bytes.js';
import { Converter, renumber } from './converter.js';
import { ownShapes, type Shapes } from './shapes.js';
import { Writer } from './writer.js';

/**
 * `'plain'` is read by every version of this library, and is what the program itself gets. `'foreign'` is for a peer
 * that knows only standard MessagePack.
 */
export type Dialect = 'plain' | 'foreign';

/** Who will read a value. A table stands for the peer that takes its shapes. */
export type Reader = Shapes | Dialect;

/** The bytes of a value. They never change. */
export class Packed {
  /** The forms that were made from this one, for the next reader of each. */
  private plain: Packed | null = null;
  private standard: Packed | null = null;

  /**
   * @param shapes The table that the bytes use. The payload needs the mark unless it is null.
   * @param isStandard Whether the bytes are known to hold nothing that a foreign peer cannot read, records aside.
   */
  constructor(
    /** What holds the bytes, from `start` on. */
    public buffer: Buffer,
    readonly shapes: Shapes | null,
    private readonly isStandard = false,
    public start = 0,
    readonly size = buffer.length,
  ) {}

  /** A view costs more than a small value does, so it is made only for those who ask. */
  get bytes(): Buffer {
    if (this.buffer.length > this.size) this.buffer = this.buffer.subarray(this.start, this.start + this.size);
    this.start = 0;
    return this.buffer;
  }

  /**
   * The form for that reader, whose table may grow. Throws `LIMIT_EXCEEDED` rather than expand past `maxSize` bytes,
   * and `BAD_PAYLOAD` for received bytes that it cannot follow.
   */
  for(reader: Reader, maxSize = Number.POSITIVE_INFINITY): Packed {
    const { shapes, isStandard } = this;
    const needsStandard = reader === 'foreign' && !isStandard;
    if (!needsStandard && (shapes === null || shapes === reader)) return this;
    if (typeof reader !== 'string') {
      const renumbered = renumber(this.bytes, shapes as Shapes, reader);
      return renumbered === null ? this.convert(reader, maxSize) : new Packed(renumbered, reader, isStandard);
    }
    const made = needsStandard ? this.standard : this.plain;
    if (made !== null && made.bytes.length <= maxSize) return made;
    const converted = this.convert(needsStandard ? 'foreign' : 'plain', maxSize);
    if (needsStandard) this.standard = converted;
    else this.plain = converted;
    return converted;
  }

  private convert(reader: Reader, maxSize: number): Packed {
    try {
      const converter = new Converter(reader, workspace.open(), maxSize);
      converter.open(this.bytes, 0, this.bytes.length, this.shapes);
      converter.convert();
      const bytes = copyOf(workspace.bytes, 0, workspace.size);
      return new Packed(
        bytes,
        converter.hasRecords ? (reader as Shapes) : null,
        this.isStandard || reader === 'foreign',
      );
    } finally {
      workspace.close();
    }
  }
}

/**
 * Encodes a value at once: for its reader, or without one for `for()` to finish. Throws `MISUSE` with the path to what
 * cannot be sent, which begins with `name`.
 */
export function pack(value: unknown, reader: Reader | null = null, name = 'value'): Packed {
  const shapes = typeof reader === 'string' ? null : (reader ?? ownShapes());
  const writer = borrowWriter();
  try {
    // Only a value for a known peer is about to leave. Any other may be kept, and gets bytes of its own.
    writer.write(value, shapes, name, reader !== null && shapes === reader);
    const { bytes, start, at, isStandard } = writer;
    const used = writer.hasRecords ? shapes : null;
    const packed = writer.stays
      ? new Packed(bytes as Uint8Array as Buffer, used, isStandard, start, at - start)
      : new Packed(copyOf(bytes, start, at), used, isStandard);
    return reader === 'foreign' ? packed.for(reader) : packed;
  } finally {
    returnWriter(writer);
  }
}

let idleWriter: Writer | null = null;

/** A getter or a `toJSON` may pack another value while this writer is busy. */
export function borrowWriter(): Writer {
  const writer = idleWriter ?? new Writer();
  idleWriter = null;
  return writer;
}

export function returnWriter(writer: Writer): void {
  writer.release();
  idleWriter = writer;
}
