import { randomUUID } from 'node:crypto';
import type { Pace } from '../pace.js';
import type { Settled } from '../protocol.js';
import { failure, type Tally } from '../report.js';
import type { Source } from './source.js';

/** What a transfer has to send, and how far it has come. It lasts from one connection to the next. */
export class Outbox {
  readonly id: string = randomUUID();
  /** The furthest point from which each large file has been resumed. */
  private readonly resumedAt = new Map<Source, number>();

  constructor(
    readonly sources: readonly Source[],
    readonly dryRun: boolean,
    readonly tally: Tally,
  ) {
    const totalFiles = sources.reduce((sum, { kind }) => sum + (kind === 'folder' ? 0 : 1), 0);
    tally.restart({ files: 0, bytes: 0, totalFiles, totalBytes: 0 });
  }

  /** Grows with every gain that the receiver has confirmed, and with nothing else. */
  get gains(): number {
    let gains = this.tally.progress.files;
    for (const offset of this.resumedAt.values()) gains += offset;
    return gains;
  }

  /** Measures those that are only listed so far. One that has vanished fails. */
  async measure(sources: readonly Source[], pace: Pace): Promise<void> {
    for (const source of sources) {
      if (source.state === 'listed' && pace.due) await pace.rest();
      if (source.state !== 'listed') continue;
      try {
        source.measure();
        source.state = 'measured';
        if (source.kind === 'file') this.tally.totalBytes += source.size;
      } catch (error) {
        this.settle(source, failure(source.name, 'sent', error));
      }
    }
  }

  resumed(source: Source, offset: number): void {
    if (offset > (this.resumedAt.get(source) ?? 0)) this.resumedAt.set(source, offset);
  }

  settle(source: Source, outcome: Settled): void {
    if (source.state === 'failed' || source.state === 'arrived') return;
    // It arrived over an earlier connection, which was lost before it could say so.
    const unconfirmed = source.state === 'wanted' && outcome.state === 'unchanged';
    source.state = outcome.state === 'failed' ? 'failed' : 'arrived';
    this.tally.settle(source, unconfirmed ? { ...outcome, state: 'copied' } : outcome);
  }
}
