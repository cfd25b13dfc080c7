import type { Random } from '../random.js';
import { CONTENT } from '../simulation/content.js';
import {
  createFrameDecoder,
  Encoder,
  type ExtensionPacket,
  type Head,
  NO_DEADLINE,
  Part,
  Uuid,
} from '../simulation/internals.js';

const KINDS = ['request', 'response', 'shape', 'blocked', 'release', 'cancel', 'credit', 'stop', 'deadline'] as const;

/** Slips well-formed packets in between those that a session writes. Random damage seldom makes one that names a live call. */
export class Forger {
  /** What it has done so far. */
  readonly log: string[] = [];
  private readonly heads: Head[] = [];
  private readonly payloads: Buffer[] = [];
  private readonly rate: number;
  private readonly decoder = createFrameDecoder((frame) => {
    if (frame.kind === 'head') this.heads.push(frame.head);
    else if (frame.kind === 'bytes' && frame.bytes.length < 1024) this.payloads.push(Buffer.from(frame.bytes));
  });

  constructor(private readonly random: Random) {
    this.rate = random.pick([0.1, 0.3, 0.7]);
  }

  filter(written: Buffer): Buffer {
    this.decoder.push(written);
    if (this.heads.length === 0 || this.decoder.midPacket || !this.random.chance(this.rate)) return written;
    const encoder = new Encoder();
    this.random.list(1, 3, () => this.forge(encoder));
    return Buffer.concat([written, ...encoder.take().buffers]);
  }

  private forge(encoder: Encoder): void {
    const { random } = this;
    const kind = random.pick(KINDS);
    const model = random.pick(this.heads);
    this.log.push(`after head ${this.heads.length}: ${kind}`);
    if (kind === 'deadline') encoder.deadline(random.pick([0, 1, 50, NO_DEADLINE]));
    else if (kind === 'request' || kind === 'response') this.forgeMessage(encoder, model, kind === 'response');
    else encoder.extension(this.packet(kind, model.parent ?? model.id));
  }

  private packet(kind: 'shape' | 'blocked' | 'release' | 'cancel' | 'credit' | 'stop', id: Uuid): ExtensionPacket {
    const { random } = this;
    const [head, part] = [random.between(0, this.heads.length), random.between(0, 3)];
    if (kind === 'shape') return { kind, keys: random.list(0, 3, () => random.pick(['id', 'rows', '__proto__', ''])) };
    if (kind === 'release') return { kind, id };
    if (kind === 'cancel') return { kind, id, timedOut: random.chance(0.5) };
    if (kind === 'credit') return { kind, head, part, limit: random.pick([0, 1, 2 ** 40]) };
    return kind === 'stop' ? { kind, head, part } : { kind, head };
  }

  /** Like one that was sent, with any marks, and the payload of another. */
  private forgeMessage(encoder: Encoder, model: Head, isResponse: boolean): void {
    const { random } = this;
    const payload = random.pick([...this.payloads, CONTENT.subarray(0, random.between(0, 40))]);
    const action = isResponse ? '' : model.action;
    const hasStream = random.chance(0.2);
    encoder.head({
      id: random.chance(0.5) ? model.id : Uuid.random(),
      parent: isResponse ? (model.parent ?? model.id) : null,
      action,
      actionSize: Buffer.byteLength(action),
      expectsReply: random.chance(0.7),
      marks: random.between(0, 31),
      hasStream,
      payloadSize: payload.length,
      files: [],
    });
    if (payload.length > 0) encoder.bytes(Part.Payload, payload);
    if (!hasStream) return;
    for (const items of this.payloads.slice(-2)) encoder.bytes(Part.Stream, items);
    encoder.end(Part.Stream);
  }
}
