import { Readable, type Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { FileTransfer, type Message, type Response } from 'sockety';
import type { Clock } from './clock.js';
import { CONTENT } from './content.js';
import { expectSame, InjectedError, Mismatch, type Outcome } from './ledger.js';
import { type BodyPlan, type PartPlan, partsOf } from './plan.js';

/** A reader pauses after each of its first few chunks only, or a large part would take minutes. */
const MAX_PAUSES = 4;

export const bytesOf = ({ offset, size }: PartPlan): Buffer => CONTENT.subarray(offset, offset + size);

const fileName = (index: number): string => `é/${index}`;
const sourceFails = ({ fault }: PartPlan): boolean => fault?.startsWith('source') === true;
export const inMemory = (part: PartPlan): boolean => part.chunks === 0 && !sourceFails(part);

/** Compares the chunks of a part, as they come, with what was sent. */
export class PartCheck {
  private received = 0;

  constructor(private readonly plan: PartPlan) {}

  add(chunk: Buffer): this {
    const expected = bytesOf(this.plan).subarray(this.received, this.received + chunk.length);
    if (!chunk.equals(expected)) throw new Mismatch(`wrong bytes from offset ${this.received}`);
    this.received += chunk.length;
    return this;
  }

  end(): void {
    expectSame('the size at a clean end', this.received, this.plan.size);
    if (sourceFails(this.plan)) throw new Mismatch('it ended cleanly though its source failed');
  }
}

/** Writes and reads the bodies of one exchange, as their plans say. */
export class Bodies {
  constructor(
    private readonly clock: Clock,
    private readonly outcome: Outcome,
  ) {}

  parts({ payload, files }: BodyPlan): { data: Buffer | FileTransfer; files: FileTransfer[] } {
    const streamed = (part: PartPlan, name: string): FileTransfer =>
      FileTransfer.stream(Readable.from(this.produce(part)), part.size, name);
    return {
      data: inMemory(payload) ? bytesOf(payload) : streamed(payload, 'payload'),
      files: files.map((file, i) =>
        inMemory(file) ? FileTransfer.buffer(bytesOf(file), fileName(i)) : streamed(file, fileName(i)),
      ),
    };
  }

  write(name: string, stream: Writable | null, plan: PartPlan | null, ends = true): void {
    if (stream === null || plan === null) return;
    void this.outcome.track(`writing the stream of ${name}`, () => finished(stream));
    void this.feed(stream, plan, ends);
  }

  /** Resolves once every part has ended or failed. */
  read(name: string, incoming: Message | Response, plan: BodyPlan): Promise<void> {
    return this.outcome.track(`reading ${name}`, async () => {
      const files = incoming.files();
      expectSame(
        'the list of files',
        files.map((file) => file.name).join(),
        plan.files.map((_, i) => fileName(i)).join(),
      );
      expectSame('having a stream', incoming.stream !== null, plan.stream !== null);
      expectSame('the payload size', incoming.dataSize, plan.payload.size);
      if (plan.discardAfter !== undefined) this.clock.after(plan.discardAfter, () => incoming.discard());
      if (plan.delay > 0) await this.clock.sleep(plan.delay);

      const readers = partsOf(plan).map((part, i) => (): Promise<void> => {
        const read = async (): Promise<void> => {
          if (part.fault === 'nobody reads') return;
          if (i > 0) await this.consume(files[i - 1] ?? incoming.stream, part);
          else if (part.reader !== 'collect') await this.consume(incoming.data, part);
          else new PartCheck(part).add(await incoming.dataBuffer()).end();
        };
        return this.outcome.track(`reading part ${i} of ${name}`, read);
      });
      if (plan.order === 'together') await Promise.all(readers.map((read) => read()));
      else for (const read of plan.order === 'forward' ? readers : readers.reverse()) await read();
    });
  }

  private async *produce(plan: PartPlan): AsyncGenerator<Buffer> {
    const { offset, fault, writeDelay } = plan;
    const size = plan.size + (fault === 'source is long' ? 1 : fault === 'source is short' ? -1 : 0);
    const chunks = Math.max(plan.chunks, 1);
    const edge = (index: number): number => offset + Math.floor((size * index) / chunks);
    for (let i = 0; i < chunks; i++) {
      if (writeDelay > 0) await this.clock.sleep(writeDelay);
      if (fault === 'source fails' && i === chunks - 1) throw new InjectedError();
      yield CONTENT.subarray(edge(i), edge(i + 1));
    }
  }

  private async feed(stream: Writable, plan: PartPlan, ends: boolean): Promise<void> {
    try {
      for await (const chunk of this.produce(plan)) stream.write(chunk);
      if (ends) stream.end();
    } catch (error) {
      stream.destroy(error as Error);
    }
  }

  private async consume(readable: Readable, plan: PartPlan): Promise<void> {
    const check = new PartCheck(plan);
    let pauses = plan.readDelay > 0 ? MAX_PAUSES : 0;
    if (plan.reader === 'listen') {
      readable.on('data', (chunk: Buffer) => {
        try {
          check.add(chunk);
          if (plan.fault === 'reader destroys') throw new InjectedError();
        } catch (error) {
          readable.destroy(error as Error);
        }
        if (pauses-- <= 0) return;
        readable.pause();
        this.clock.after(plan.readDelay, () => readable.resume());
      });
      await finished(readable);
    } else {
      for await (const chunk of readable) {
        check.add(chunk);
        if (plan.fault === 'reader destroys') return;
        if (pauses-- > 0) await this.clock.sleep(plan.readDelay);
      }
    }
    check.end();
  }
}
