import { type Options, Packr, RESET_BUFFER_MODE, REUSE_BUFFER_MODE } from 'msgpackr';
import { copyBytes, NO_BYTES } from './bytes.js';

/** msgpackr keeps a view on each buffer that it writes to. */
type Target = Uint8Array & { dataView: DataView };
type PackAt = (value: unknown, position: number) => number | { target: Target; position: number };

/** msgpackr keeps its buffer for ever, so one that a value has grown past this is replaced. */
const MAX_KEPT_SIZE = 8 * 1024 * 1024;
/** A value may stay where it was written in a buffer of up to this size, all of which it then keeps alive. */
const SHARED_SIZE = 32 * 1024;
/** After this many small values in a row, a larger buffer is replaced too. */
const SMALL_RUN = 1024;
/** msgpackr calls the hook only for a plain object. */
const ANY_OBJECT = {};

/**
 * Where a value is written: msgpackr's buffer, entered through its hook for custom encodings. msgpackr is given only
 * primitives, which no extension that the program registers can change.
 */
export abstract class Output {
  /** The value lies from `start` to `at`: for good if `stays`, and else until anything is packed again. */
  bytes!: Target;
  start = 0;
  at = 0;
  stays = false;
  private wasShared = true;
  private smallRun = 0;
  private grew = false;
  private makeRoom!: (end: number) => Target;
  private packAt!: PackAt;
  private readonly packr = new Packr({
    useRecords: false,
    structures: [],
    _writeStruct: (
      _object: object,
      target: Target,
      start: number,
      position: number,
      _structures: unknown,
      makeRoom: (end: number) => Target,
      packAt: PackAt,
    ): number => {
      this.bytes = target;
      this.start = start;
      this.at = position;
      this.makeRoom = makeRoom;
      this.packAt = packAt;
      try {
        this.fill();
      } finally {
        this.shrink();
      }
      return this.at;
    },
  } as Options);

  /** Writes the value. */
  protected abstract fill(): void;

  protected run(mayStay: boolean): void {
    const moveOn = mayStay && this.wasShared;
    this.grew = false;
    this.packr.pack(ANY_OBJECT, moveOn ? REUSE_BUFFER_MODE : REUSE_BUFFER_MODE | RESET_BUFFER_MODE);
    this.wasShared = this.bytes.length <= SHARED_SIZE;
    this.stays = moveOn && this.wasShared;
  }

  /** Call it once the bytes have been copied, or the writing has failed. */
  release(): void {
    this.bytes = NO_BYTES as Buffer & Target;
  }

  /** Only inside the hook is the buffer surely this value's, and not that of an outer one whose getter is running. */
  private shrink(): void {
    const { length } = this.bytes;
    this.smallRun = length > SHARED_SIZE && 8 * (this.at - this.start) < SHARED_SIZE ? this.smallRun + 1 : 0;
    if ((this.grew && length > MAX_KEPT_SIZE) || this.smallRun === SMALL_RUN)
      this.packr.useBuffer(Buffer.allocUnsafeSlow(SHARED_SIZE));
  }

  /** Makes room for that many more bytes. It may change `at`. */
  reserve(size: number): Target {
    if (this.at + size > this.bytes.length) this.moveTo(this.makeRoom(this.at + size), this.at - this.start);
    return this.bytes;
  }

  byte(byte: number): void {
    this.reserve(1)[this.at++] = byte;
  }

  append(source: Uint8Array): void {
    const bytes = this.reserve(source.length);
    this.at = copyBytes(source, 0, source.length, bytes, this.at);
  }

  primitive(value: string | number): void {
    const end = this.packAt(value, this.at);
    if (typeof end === 'number') this.at = end;
    else this.moveTo(end.target, end.position);
  }

  private moveTo(larger: Target, at: number): void {
    this.bytes = larger;
    this.start = 0;
    this.at = at;
    this.grew = true;
  }
}
