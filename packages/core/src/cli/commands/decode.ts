import { createFrameDecoder, type Frame, ProtocolError } from '@sockety/protocol-spec';
import { defineCommand } from '../command.js';
import { describeFrame, PREVIEW_SIZE } from '../frames.js';
import { readInput } from '../input.js';
import { print } from '../terminal.js';

type Bytes = Extract<Frame, { kind: 'bytes' }>;

/** Turns frames into lines. A packet that a read has cut in two still gets one line. */
class Transcript {
  private lines: string[] = [];
  private held: { frame: Bytes; size: number } | null = null;
  private resumes = false;

  add(frame: Frame): void {
    const { held, resumes } = this;
    this.resumes = false;
    if (resumes && frame.kind === 'bytes' && frame.channel === held?.frame.channel && frame.part === held.frame.part) {
      held.size += frame.bytes.length;
      held.frame.bytes = Buffer.concat([held.frame.bytes, frame.bytes], Math.min(held.size, PREVIEW_SIZE));
      return;
    }
    this.release();
    if (frame.kind === 'bytes') this.held = { frame, size: frame.bytes.length };
    else this.lines.push(describeFrame(frame));
  }

  take(midPacket: boolean): string[] {
    this.resumes = midPacket;
    if (!midPacket) this.release();
    return this.lines.splice(0);
  }

  private release(): void {
    if (this.held !== null) this.lines.push(describeFrame(this.held.frame, this.held.size));
    this.held = null;
  }
}

export const decode = defineCommand({
  summary: 'Print captured bytes frame by frame',
  usage: 'decode [file]',
  help: 'The file, or else stdin, holds one direction of a connection from its first byte.',
  arity: [0, 1],
  options: {},
  async run([path = '-'], _values, stop) {
    const transcript = new Transcript();
    const decoder = createFrameDecoder((frame) => transcript.add(frame));
    try {
      for await (const chunk of readInput(path, stop)) {
        decoder.push(chunk);
        await print(transcript.take(decoder.midPacket), stop);
      }
      decoder.assumeBase();
      if (decoder.midPacket) throw new ProtocolError('The capture ends in the middle of a packet');
    } finally {
      await print(transcript.take(false), stop);
    }
  },
});
