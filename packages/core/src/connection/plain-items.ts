import type { SocketyError } from '../errors.js';
import type { PartReader, ReadablePart } from '../session/receive/inbound-part.js';
import { type Dialect, ItemConverter, NO_ITEM } from '../values/index.js';

/** A stream of shaped items, for a reader that knows nothing of shapes. */
export class PlainItems implements ReadablePart, PartReader {
  reader: PartReader | null = null;
  private readonly converter: ItemConverter;
  private failure: SocketyError | null = null;
  private hungry = false;

  constructor(
    private readonly part: ReadablePart,
    maxItemSize: number,
    dialect: Dialect = 'plain',
  ) {
    this.converter = new ItemConverter('shaped', dialect, maxItemSize);
    part.reader = this;
  }

  get begun(): boolean {
    return this.reader?.begun === true;
  }

  get error(): SocketyError | null {
    return this.failure ?? this.part.error;
  }

  read(): void {
    this.hungry = true;
    if (this.failure !== null) this.reader?.onFail(this.failure);
    else if (this.feed()) this.part.read();
  }

  discard(error: SocketyError): void {
    this.part.discard(error);
  }

  abandon(error: SocketyError): void {
    this.part.abandon(error);
  }

  onBytes(bytes: Buffer): boolean {
    this.converter.push(bytes);
    return this.feed();
  }

  onEnd(): void {
    if (this.guarded(() => this.converter.end())) this.reader?.onEnd();
  }

  onFail(error: SocketyError): void {
    this.reader?.onFail(error);
  }

  /** Returns true if the reader has had all that has come, and wants more. */
  private feed(): boolean {
    const sound = this.guarded(() => {
      while (this.hungry) {
        const batch = this.converter.shift();
        if (batch === NO_ITEM) break;
        this.hungry = false;
        if (this.reader?.onBytes(batch)) this.hungry = true;
      }
    });
    return sound && this.hungry;
  }

  private guarded(work: () => void): boolean {
    try {
      work();
    } catch (error) {
      this.failure = error as SocketyError;
      this.part.discard(this.failure);
      this.reader?.onFail(this.failure);
    }
    return this.failure === null;
  }
}
