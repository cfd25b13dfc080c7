import { type Connection, Draft, SocketyError } from '../../index.js';
import { harmless } from '../../support/deferred.js';
import { Pace } from '../pace.js';
import { Action, type Answer, type Entry, type Settled, SMALL_FILE } from '../protocol.js';
import { blockSizeFor, changed, hashBlocks, hashFile } from '../reading.js';
import { failure } from '../report.js';
import { batchesOf, offersOf } from './batches.js';
import { Carrier } from './carrier.js';
import { Jobs } from './jobs.js';
import type { Outbox } from './outbox.js';
import type { Source } from './source.js';

/** Batches and large files that are under way at once, which hides the round trips. */
const PARALLEL_JOBS = 8;

/** Sends all that is still unsettled over one connection. */
export class Attempt {
  private readonly jobs: Jobs;
  private readonly pace: Pace;

  constructor(
    private readonly outbox: Outbox,
    private readonly connection: Connection,
    signal: AbortSignal,
  ) {
    this.jobs = new Jobs(PARALLEL_JOBS, signal);
    this.pace = new Pace(this.jobs.signal);
  }

  run(): Promise<void> {
    const { outbox, pace } = this;
    // Folders are offered every time, since the receiver sets their times last.
    const due = outbox.sources.filter(({ kind, state }) => state !== 'arrived' || kind === 'folder');
    return this.jobs.run(async () => {
      // One offer at a time, so that no entry overtakes its folder.
      for (const next of offersOf(due)) {
        await outbox.measure(next, pace);
        const sources = next.filter(({ state }) => state !== 'failed');
        const alike = await this.offer(
          sources,
          sources.map(({ entry }) => entry),
        );
        // The rest is measured while the receiver works.
        if (next[0] === due[0]) this.jobs.add(() => outbox.measure(due, pace));
        if (alike.length > 0) await this.compare(alike);
      }
    });
  }

  /** Starts sending what is wanted. Returns the files that the receiver can judge only by their hash. */
  private async offer(sources: readonly Source[], entries: readonly Entry[]): Promise<Source[]> {
    const answers = await this.call<Answer[]>(Action.Offer, { entries, totalBytes: this.outbox.tally.totalBytes });
    const alike: Source[] = [];
    const small: Source[] = [];
    sources.forEach((source, i) => {
      const answer = answers[i];
      if (answer.state === 'compare') alike.push(source);
      else if (answer.state !== 'wanted') this.outbox.settle(source, answer);
      else if (this.outbox.dryRun) this.outbox.settle(source, { state: 'copied' });
      else {
        source.state = 'wanted';
        if (source.size <= SMALL_FILE) small.push(source);
        else this.jobs.add(() => this.sendLarge(source, answer.kept));
      }
    });
    for (const batch of batchesOf(small)) this.jobs.add(() => this.sendSmall(batch));
    this.outbox.tally.announce();
    return alike;
  }

  private async compare(alike: readonly Source[]): Promise<void> {
    const sources: Source[] = [];
    const entries: Entry[] = [];
    const hash = async (source: Source): Promise<void> => {
      await source.refresh();
      entries.push({ ...source.entry, digest: await hashFile(source.path, source.size, this.jobs.signal) });
      sources.push(source);
    };
    const hashing = new Jobs(PARALLEL_JOBS, this.jobs.signal);
    await hashing.run(async () => {
      for (const source of alike) hashing.add(() => hash(source).catch((error: unknown) => this.fail(source, error)));
    });
    await this.offer(sources, entries);
  }

  private async sendSmall(batch: readonly Source[]): Promise<void> {
    const sources: Source[] = [];
    const contents: Buffer[] = [];
    for (const source of batch) {
      if (this.pace.due) await this.pace.rest();
      try {
        const bytes = source.readWhole() ?? (await this.readAgain(source));
        if (bytes === null) await this.sendLarge(source, 0);
        else {
          sources.push(source);
          contents.push(bytes);
        }
      } catch (error) {
        this.fail(source, error);
      }
    }
    const outcomes = await this.call<Settled[]>(Action.Put, { entries: sources.map(({ entry }) => entry), contents });
    for (const [i, source] of sources.entries()) this.outbox.settle(source, outcomes[i]);
    this.outbox.tally.advance(contents.reduce((sum, bytes) => sum + bytes.length, 0));
  }

  /** For a file that was written after it was measured. Null if it is no longer small. */
  private async readAgain(source: Source): Promise<Buffer | null> {
    await source.refresh();
    if (source.size > SMALL_FILE) return null;
    const bytes = source.readWhole();
    if (bytes === null) throw changed();
    return bytes;
  }

  private async sendLarge(source: Source, kept: number): Promise<void> {
    const { id: transfer, tally } = this.outbox;
    try {
      await source.refresh();
      const offset = kept > 0 ? await this.prove(source, Math.min(kept, source.size)) : 0;
      this.outbox.resumed(source, offset);
      const draft = Draft.for(Action.Append).msgpack({ transfer, entry: source.entry, offset }).files();
      const carrier = new Carrier(this.connection, tally, this.jobs.signal);
      this.outbox.settle(source, await carrier.stream<Settled>(draft, 'bytes', source, offset));
    } catch (error) {
      this.fail(source, error);
    }
    tally.announce();
  }

  /** How many bytes at the start of the receiver's kept file are those of the source. Both ends hash at once. */
  private async prove(source: Source, length: number): Promise<number> {
    const blockSize = blockSizeFor(source.size);
    const asked = harmless(this.call<string[]>(Action.Prove, { entry: source.entry, offset: length }));
    const ours = await hashBlocks(source.path, length, blockSize, this.jobs.signal);
    const theirs = await asked;
    const differing = ours.findIndex((digest, i) => digest !== theirs[i]);
    return blockSize * (differing === -1 ? ours.length : differing);
  }

  /** A disk may take any time, and a dead peer is found without a timeout. */
  private call<Output>(action: Action, input: object): Promise<Output> {
    const options = { signal: this.jobs.signal, timeout: Number.POSITIVE_INFINITY };
    return this.connection.call<Output>(action, { transfer: this.outbox.id, ...input }, options);
  }

  /** A file that cannot be read fails alone. What the library throws concerns the whole connection. */
  private fail(source: Source, error: unknown): void {
    this.jobs.signal.throwIfAborted();
    if (error instanceof SocketyError) throw error;
    this.outbox.settle(source, failure(source.name, 'sent', error));
  }
}
