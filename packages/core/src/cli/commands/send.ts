import { type EntryResult, IncompleteTransferError, type Report } from '../../files/report.js';
import type { SendFilesOptions } from '../../files/send/options.js';
import { sendFiles } from '../../files/send/send-files.js';
import { SocketyError } from '../../index.js';
import { CLIENT_HELP, dial, timedOut } from '../client.js';
import { defineCommand, parseDuration, stopped } from '../command.js';
import { ENDPOINT_OPTIONS, type Endpoint, readEndpoint } from '../endpoint.js';
import { isNotImplemented, messageOf } from '../failure.js';
import { alreadyThere, count, formatBytes, lineFor, ProgressBar } from '../progress.js';
import { note, print } from '../terminal.js';

/** Gives the report even if some files failed. */
async function transfer(
  endpoint: Endpoint,
  paths: string[],
  options: SendFilesOptions,
  stop: AbortSignal,
): Promise<Report> {
  const { timeout } = endpoint;
  const ending = new AbortController();
  void stopped(stop).then(() => ending.abort());
  const timer = timeout === undefined ? undefined : setTimeout(() => ending.abort(timedOut(timeout)), timeout);
  try {
    return await sendFiles(() => dial(endpoint), paths, { ...options, signal: ending.signal });
  } catch (error) {
    if (error instanceof IncompleteTransferError) return error.report;
    if (ending.signal.aborted) throw ending.signal.reason;
    if (isNotImplemented(error)) throw new Error('The peer takes no files: run "sockety receive" there');
    // The receiver's own --timeout has the same exit code as ours.
    throw (error as SocketyError).code === 'TIMEOUT' ? new SocketyError('TIMEOUT', messageOf(error)) : error;
  } finally {
    clearTimeout(timer);
  }
}

export const send = defineCommand({
  summary: 'Send files and folders to "sockety receive"',
  usage: 'send <address> <paths...> [options]',
  help: `  --links           copy the links that stay inside a folder
  --skip-links      succeed although links and special files inside folders are left out
  --checksum        tell a file that is there already by its content, not by its size and time
  --dry-run         change nothing, and list what would be sent
  --retry <time>    how long to try again after a lost connection: 10s by default, or 0
${CLIENT_HELP}`,
  arity: [2, Number.POSITIVE_INFINITY],
  options: {
    ...ENDPOINT_OPTIONS,
    links: { type: 'boolean' },
    'skip-links': { type: 'boolean' },
    checksum: { type: 'boolean' },
    'dry-run': { type: 'boolean' },
    retry: { type: 'string' },
  },
  async run([address, ...paths], values, stop) {
    const { links, checksum, retry, 'skip-links': skipLinks, 'dry-run': dryRun } = values;
    const endpoint = readEndpoint(address, values);
    const retryFor = retry === undefined ? undefined : /^0(ms|s)?$/.test(retry) ? 0 : parseDuration('--retry', retry);
    const bar = new ProgressBar();
    const planned = { lines: [] as string[], bytes: 0 };
    const otherModes: string[] = [];
    let leftOut = 0;
    const options: SendFilesOptions = {
      links,
      skipLinks,
      checksum,
      dryRun,
      retryFor,
      onProgress: bar.update,
      onRetry: (error) => note(`${messageOf(error)}. Trying again`),
      onSkip(path, why) {
        note(`Skipping ${path}: ${why}`);
        if (!skipLinks) leftOut++;
      },
      onEntry(result: EntryResult) {
        if (result.state === 'failed') {
          // One that was skipped has been named.
          if (result.kind !== 'link' || result.code !== 'UNSUPPORTED') note(result.message);
          return;
        }
        if (result.modeDiffers) otherModes.push(result.name);
        const line = dryRun ? lineFor(result) : null;
        if (line === null) return;
        planned.lines.push(line);
        planned.bytes += result.size;
      },
    };
    const report = await transfer(endpoint, paths, options, stop).finally(() => bar.stop());
    await print(planned.lines, stop);
    if (otherModes.length > 0) {
      const more = otherModes.length > 1 ? ` and ${otherModes.length - 1} more` : '';
      note(`The receiver could not or would not copy the permissions of ${JSON.stringify(otherModes[0])}${more}`);
    }
    if (dryRun)
      note(`Would send ${count(report.copied, 'file')}, ${formatBytes(planned.bytes)}${alreadyThere(report)}`);
    else note(`Sent ${bar.summarise(report)}`);
    const { length: failed } = report.failures;
    if (failed > leftOut)
      throw new Error(failed > 1 ? new IncompleteTransferError(report).message : '1 file was not saved, named above');
    if (leftOut > 0)
      throw new Error(
        `Left out ${count(leftOut, 'path')}, named above. --skip-links accepts that${links ? '' : ', and --links copies links'}`,
      );
  },
});
