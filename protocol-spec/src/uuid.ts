import { fillRandom } from './entropy.js';
import { viewOf } from './integers.js';

export const UUID_SIZE = 16;

const VERSION_MASK = 0xf00000;
const VERSION_4 = 0x400000;
const VARIANT_MASK = 0xc0;
const VARIANT = 0x80;
// The package `uuid` would add a tenth to the memory and the time that loading the library takes.
const TEXT = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

// One call to the system's generator serves a thousand ids.
const entropy = new Int32Array(4096);
let entropyUsed = entropy.length;

/** The id of a message or response. It prints and serialises as a UUID. */
export class Uuid {
  /** The sixteen bytes as four little-endian words, so that no buffer or string is made for an id. */
  constructor(
    readonly a: number,
    readonly b: number,
    readonly c: number,
    readonly d: number,
  ) {}

  /** A new version 4 id. */
  static random(): Uuid {
    if (entropyUsed === entropy.length) {
      fillRandom(entropy);
      entropyUsed = 0;
    }
    const at = entropyUsed;
    entropyUsed += 4;
    return new Uuid(
      entropy[at],
      (entropy[at + 1] & ~VERSION_MASK) | VERSION_4,
      (entropy[at + 2] & ~VARIANT_MASK) | VARIANT,
      entropy[at + 3],
    );
  }

  /** Throws a TypeError if the text is not a UUID. */
  static parse(text: string): Uuid {
    if (typeof text !== 'string' || !TEXT.test(text)) throw new TypeError('The text is not a UUID');
    const bytes = Uint8Array.from(text.match(/\w\w/g) ?? [], (digits) => Number.parseInt(digits, 16));
    return Uuid.read(viewOf(bytes), 0);
  }

  static read(view: DataView, at: number): Uuid {
    return new Uuid(
      view.getInt32(at, true),
      view.getInt32(at + 4, true),
      view.getInt32(at + 8, true),
      view.getInt32(at + 12, true),
    );
  }

  write(view: DataView, at: number): number {
    view.setInt32(at, this.a, true);
    view.setInt32(at + 4, this.b, true);
    view.setInt32(at + 8, this.c, true);
    view.setInt32(at + 12, this.d, true);
    return at + UUID_SIZE;
  }

  equals(other: Uuid): boolean {
    return this.a === other.a && this.b === other.b && this.c === other.c && this.d === other.d;
  }

  /** An id from a peer that is not a version 4 UUID prints as 32 hex digits. */
  toString(): string {
    const bytes = Buffer.allocUnsafe(UUID_SIZE);
    this.write(viewOf(bytes), 0);
    const isVersion4 = (this.b & VERSION_MASK) === VERSION_4 && (this.c & VARIANT_MASK) === VARIANT;
    const hex = bytes.toString('hex');
    return isVersion4 ? hex.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-') : hex;
  }

  toJSON(): string {
    return this.toString();
  }

  /** @internal */
  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.toString();
  }
}
