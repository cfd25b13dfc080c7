import { misuse } from '../../errors.js';
import { type Connection, SocketyError } from '../../index.js';
import { checkOptions } from '../check-options.js';
import { IncompleteTransferError, type Report } from '../report.js';
import { SEND_OPTIONS, type SendFilesOptions } from './options.js';
import { OutgoingTransfer } from './outgoing-transfer.js';

/**
 * Sends files and folders to a `FileReceiver`, each under its last name, and resolves once all have arrived.
 * Given a function, it makes a connection as often as it needs one, and destroys it. A connection that is given stays open.
 */
export async function sendFiles(
  to: Connection | (() => Connection | PromiseLike<Connection>),
  paths: string | readonly string[],
  options: SendFilesOptions = {},
): Promise<Report> {
  const list = typeof paths === 'string' ? [paths] : paths;
  // A pool would spread one transfer over its peers.
  if (typeof to !== 'function' && typeof to?.ping !== 'function')
    throw misuse('sendFiles() takes a connection, or a function that makes one');
  if (!Array.isArray(list) || list.some((path) => typeof path !== 'string'))
    throw misuse('sendFiles() takes a path, or an array of paths');
  checkOptions(options, SEND_OPTIONS);

  const { signal } = options;
  const stopping = new AbortController();
  const cancel = (): void =>
    stopping.abort(new SocketyError('CANCELLED', 'The transfer was cancelled', { cause: signal?.reason }));
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel);
  // A listener that throws stops the transfer, and is not taken for the fault of a file.
  const guard = <Values extends unknown[]>(listener?: (...values: Values) => void): typeof listener =>
    listener &&
    ((...values) => {
      try {
        if (!stopping.signal.aborted) listener(...values);
      } catch (error) {
        stopping.abort(error);
      }
    });
  const guarded: SendFilesOptions = {
    ...options,
    onProgress: guard(options.onProgress),
    onEntry: guard(options.onEntry),
    onSkip: guard(options.onSkip),
    onRetry: guard(options.onRetry),
  };

  let report: Report;
  try {
    report = await new OutgoingTransfer(to, guarded, stopping.signal).run(list);
  } catch (error) {
    throw stopping.signal.aborted ? stopping.signal.reason : error;
  } finally {
    signal?.removeEventListener('abort', cancel);
  }
  if (report.failures.length > 0) throw new IncompleteTransferError(report);
  return report;
}
