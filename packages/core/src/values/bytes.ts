/** Up to this many bytes, a loop is quicker than the view that `set` needs. */
const SHORT_COPY = 96;
/** The same, where `set` needs no view. */
const SHORT_WHOLE_COPY = 16;

/** Returns where the copy ends in `target`. */
export function copyBytes(source: Uint8Array, start: number, end: number, target: Uint8Array, at: number): number {
  const size = end - start;
  if (size === source.length && size > SHORT_WHOLE_COPY) target.set(source, at);
  else if (size <= SHORT_COPY) for (let i = 0; i < size; i++) target[at + i] = source[start + i];
  else target.set(new Uint8Array(source.buffer, source.byteOffset + start, size), at);
  return at + size;
}

export function copyOf(source: Uint8Array, start: number, end: number): Buffer {
  const copy = Buffer.allocUnsafe(end - start);
  copyBytes(source, start, end, copy, 0);
  return copy;
}

export const NO_BYTES: Buffer = Buffer.alloc(0);

/** Gathers bytes in one buffer, which grows. It holds none while it is empty. */
export class ByteSink {
  bytes: Buffer = NO_BYTES;
  size = 0;

  /** Makes room for that many more bytes. */
  reserve(more: number): Buffer {
    if (this.size + more > this.bytes.length) {
      const larger = Buffer.allocUnsafe(Math.max(this.size + more, 2 * this.bytes.length));
      copyBytes(this.bytes, 0, this.size, larger, 0);
      this.bytes = larger;
    }
    return this.bytes;
  }

  append(source: Uint8Array, start: number, end: number): void {
    this.size = copyBytes(source, start, end, this.reserve(end - start), this.size);
  }

  appendByte(byte: number): void {
    this.reserve(1)[this.size++] = byte;
  }

  /** Hands over all that it has gathered, and starts again. */
  take(): Buffer {
    const taken = this.bytes.subarray(0, this.size);
    this.bytes = NO_BYTES;
    this.size = 0;
    return taken;
  }
}

const WORKSPACE_SIZE = 64 * 1024;

/** A sink for bytes that are needed only until a function returns. It keeps no more than its first buffer. */
class Workspace extends ByteSink {
  private first: Buffer = NO_BYTES;

  open(): this {
    if (this.first === NO_BYTES) this.first = Buffer.allocUnsafeSlow(WORKSPACE_SIZE);
    this.bytes = this.first;
    return this;
  }

  close(): void {
    this.bytes = NO_BYTES;
    this.size = 0;
  }
}

export const workspace: Workspace = new Workspace();
