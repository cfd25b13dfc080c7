import { BYTE_BUDGET, type DecoderLimits, MAX_CHANNELS } from '@sockety/protocol-spec';
import { type Dialect, type Reader, Shapes } from '../values/index.js';

/** What the peer has announced of itself. It is complete by the time the session opens. */
export class PeerTerms implements DecoderLimits {
  /** Its version of the extension; 0 if it speaks only the base protocol. */
  version = 0;
  channels = MAX_CHANNELS;
  maxFiles: number;
  maxHeadSize: number;
  byteBudget = BYTE_BUDGET;
  takesShapes = false;
  /** The shapes of the values that it is sent. */
  private shapes: Shapes | null = null;

  /** A base peer announces no limits, and is taken to have ours. */
  constructor({ maxFiles, maxHeadSize }: DecoderLimits) {
    this.maxFiles = maxFiles;
    this.maxHeadSize = maxHeadSize;
  }

  get extended(): boolean {
    return this.version > 0;
  }

  /** The form of its values that use no shapes. Only this library speaks version 1, or takes shapes. */
  get dialect(): Dialect {
    return this.takesShapes || this.version === 1 ? 'plain' : 'foreign';
  }

  /** The peer as a reader of values. */
  get reader(): Reader {
    if (!this.takesShapes) return this.dialect;
    this.shapes ??= new Shapes();
    return this.shapes;
  }

  /** Whether heads carry marks, and every request has an explicit end. */
  get takesMarks(): boolean {
    return this.version >= 2;
  }
}
