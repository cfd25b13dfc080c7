import { type Connection, Draft, SocketyError } from '../../index.js';
import { harmless } from '../../support/deferred.js';
import { Pace } from '../pace.js';
import { Action, type Answer, type Entry, MAX_ENTRIES, type Settled, SMALL_FILE } from '../protocol.js';
import { blockSizeFor, changed, hashBlocks, hashFile } from '../reading.js';
import { failure, type Tally } from '../report.js';
import { Carrier } from './carrier.js';
import { Jobs } from './jobs.js';
import type { Source } from './source.js';

/** Batches and large files that are under way at once, which hides the round trips. */
const PARALLEL_JOBS = 8;
/** A batch is sent once it holds this much. It is what a cut can cost, for each job. */
const BATCH_BYTES = 256 * 1024;
/** The first offer is short, so that the receiver starts early. */
const FIRST_OFFER = 64;

/** What lasts from one connection of a transfer to the next. */
export interface Outbox {
  readonly id: string;
  readonly sources: readonly Source[];
  readonly dryRun: boolean;
  readonly tally: Tally;
  /** The furthest point from which each large file has been resumed. */
  readonly resumedAt: Map<Source, number>;
}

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
    // Folders are offered every time, since the receiver sets their times last.
    const due = this.outbox.sources.filter(({ kind, state }) => state !== 'settled' || kind === 'folder');
    return this.jobs.run(async () => {
      // One offer at a time, so that no entry overtakes its folder.
      for (let start = 0, count = FIRST_OFFER; start < due.length; start += count, count = MAX_ENTRIES) {
        const sources = due.slice(start, start + count);
        const alike = await this.offer(
          sources,
          sources.map(({ entry }) => entry),
        );
        if (alike.length > 0) await this.compare(alike);
      }
    });
  }

  /** Starts sending what is wanted. Returns the files that the receiver can judge only by their hash. */
  private async offer(sources: readonly Source[], entries: readonly Entry[]): Promise<Source[]> {
    const answers = await this.call<Answer[]>(Action.Offer, { entries });
    const alike: Source[] = [];
    const small: Source[] = [];
    sources.forEach((source, i) => {
      const answer = answers[i];
      if (answer.state === 'compare') alike.push(source);
      else if (answer.state !== 'wanted') this.settle(source, answer);
      else if (this.outbox.dryRun) this.settle(source, { state: 'copied' });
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
    for (const [i, source] of sources.entries()) this.settle(source, outcomes[i]);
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
    const { id: transfer, tally, resumedAt } = this.outbox;
    try {
      await source.refresh();
      const offset = kept > 0 ? await this.prove(source, Math.min(kept, source.size)) : 0;
      if (offset > (resumedAt.get(source) ?? 0)) resumedAt.set(source, offset);
      const draft = Draft.for(Action.Append).msgpack({ transfer, entry: source.entry, offset }).files();
      const carrier = new Carrier(this.connection, tally, this.jobs.signal);
      this.settle(source, await carrier.stream<Settled>(draft, 'bytes', source, offset));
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

  private settle(source: Source, outcome: Settled): void {
    if (source.state === 'settled') return;
    // It arrived over an earlier connection, which was lost before it could say so.
    const unconfirmed = source.state === 'wanted' && outcome.state === 'unchanged';
    source.state = 'settled';
    this.outbox.tally.settle(source, unconfirmed ? { ...outcome, state: 'copied' } : outcome);
  }

  /** A file that cannot be read fails alone. What the library throws concerns the whole connection. */
  private fail(source: Source, error: unknown): void {
    this.jobs.signal.throwIfAborted();
    if (error instanceof SocketyError) throw error;
    this.settle(source, failure(source.name, 'sent', error));
  }
}

function* batchesOf(files: readonly Source[]): Generator<Source[]> {
  let start = 0;
  let bytes = 0;
  for (const [i, { size }] of files.entries()) {
    bytes += size;
    if (bytes < BATCH_BYTES && i < files.length - 1) continue;
    yield files.slice(start, i + 1);
    start = i + 1;
    bytes = 0;
  }
}
