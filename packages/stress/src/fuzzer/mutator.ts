import type { Random } from '../random.js';
import { isContent } from '../simulation/content.js';

/** The edges of lengths and counts, and the first bytes of packets. */
const TELLING_BYTES = [0, 1, 2, 0x7f, 0xfe, 0xff, ...Array.from({ length: 16 }, (_, type) => type << 4)];
const KINDS = [
  'flip',
  'flip',
  'set',
  'set',
  'step',
  'fill',
  'insert',
  'cut',
  'repeat',
  'drop',
  'replay',
  'delay',
] as const;

/** Damages some of the buffers that a session writes. */
export class Mutator {
  /** What it has done so far. */
  readonly log: string[] = [];
  private readonly history: Buffer[] = [];
  private readonly rate: number;
  private delayed: Buffer = Buffer.alloc(0);

  constructor(private readonly random: Random) {
    this.rate = random.pick([0.1, 0.3, 0.7]);
  }

  filter(written: Buffer): Buffer {
    const { history, delayed } = this;
    // The body of a large part holds nothing that is parsed.
    if (isContent(written)) return written;
    const bytes = Buffer.from(written);
    history.push(bytes);
    this.delayed = Buffer.alloc(0);
    // Damage to the handshake ends a run before it has got anywhere, so that is rarer.
    const damaged = this.random.chance(history.length <= 2 ? this.rate / 5 : this.rate);
    return Buffer.concat([damaged ? this.mutate(bytes) : bytes, delayed]);
  }

  private mutate(bytes: Buffer): Buffer {
    const { random } = this;
    const kind = random.pick(KINDS);
    // A buffer begins with a packet, so its first bytes matter most.
    const at = random.between(0, Math.min(bytes.length - 1, random.pick([4, 32, 256, bytes.length])));
    const span = random.between(1, random.pick([2, 6, 40]));
    const splice = (removed: number, added: Uint8Array | number[]): Buffer =>
      Buffer.concat([bytes.subarray(0, at), Buffer.from(added), bytes.subarray(at + removed)]);
    this.log.push(`write ${this.history.length}: ${kind} at byte ${at}`);
    switch (kind) {
      case 'flip':
        return splice(1, [bytes[at] ^ (1 << random.between(0, 7))]);
      case 'set':
        return splice(1, [random.pick(TELLING_BYTES)]);
      case 'step':
        return splice(1, [bytes[at] + random.pick([-1, 1])]);
      case 'fill':
        return splice(span, Buffer.alloc(span, random.pick([0, 0xff])));
      case 'insert':
        return splice(
          0,
          random.list(1, span, () => (random.chance(0.5) ? random.pick(TELLING_BYTES) : random.uint32())),
        );
      case 'cut':
        return splice(span, []);
      case 'repeat':
        return splice(0, bytes.subarray(at, at + span));
      case 'drop':
        return Buffer.alloc(0);
      case 'replay':
        return Buffer.concat([random.pick(this.history), bytes]);
      case 'delay':
        this.delayed = bytes;
        return Buffer.alloc(0);
    }
  }
}
