import { randomUUID } from 'node:crypto';
import { type Connection, Draft, FileTransfer, SocketyError } from '../../index.js';
import { Pace } from '../pace.js';
import { PlainAction, type Receipt } from '../protocol.js';
import { EntryFault, failure } from '../report.js';
import { Carrier } from './carrier.js';
import { Jobs } from './jobs.js';
import type { Outbox } from './outbox.js';
import type { Source } from './source.js';

const PARALLEL_FILES = 32;

/**
 * Sends to a receiver of version 0.1, which takes only bytes and empty folders, and cannot resume.
 * Its receipt names one failure for a message, so each file has a message of its own.
 */
export async function sendPlainly(outbox: Outbox, connection: Connection, signal: AbortSignal): Promise<void> {
  const { sources, dryRun, tally } = outbox;
  if (dryRun) throw new SocketyError('UNSUPPORTED', 'The peer takes no files, or is too old for a dry run');
  await outbox.measure(sources, new Pace(signal));
  const { totalFiles: files, totalBytes: bytes } = tally.progress;
  await connection.call(PlainAction.Begin, { files, bytes }, { signal });
  const jobs = new Jobs(PARALLEL_FILES, signal);
  const carrier = new Carrier(connection, tally, jobs.signal);

  async function carry(source: Source): Promise<Receipt> {
    if (source.kind === 'link') throw new EntryFault('the receiver is too old to take links', 'SAVE_FAILED');
    if (source.kind === 'file') {
      await source.refresh();
      return carrier.stream(Draft.for(PlainAction.Save).files(), source.name, source, 0);
    }
    if (source.size > 0) return { failed: 0, cause: null };
    const placeholder = FileTransfer.buffer('', `${source.name}/.sockety-${randomUUID()}.part`);
    return carrier.send(Draft.for(PlainAction.Folders).files(), placeholder);
  }

  async function send(source: Source): Promise<void> {
    try {
      const { failed, cause } = await carry(source);
      if (failed > 0) outbox.settle(source, { state: 'failed', code: 'SAVE_FAILED', message: String(cause) });
      else outbox.settle(source, { state: 'copied', modeDiffers: true });
    } catch (error) {
      if (error instanceof SocketyError && error.code !== 'BAD_FILE_NAME') throw error;
      outbox.settle(source, failure(source.name, 'sent', error));
    }
    tally.announce();
  }

  await jobs.run(async () => {
    for (const source of sources) if (source.state !== 'failed') jobs.add(() => send(source));
  });
  await connection.call(PlainAction.End, undefined, { signal });
}
