import { access, constants, mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { FileReceiver, type IncomingTransfer } from '../../files/index.js';
import { SocketyError } from '../../index.js';
import { harmless, ignore } from '../../support/deferred.js';
import { limitTime, timedOut } from '../client.js';
import { defineCommand, parseDuration, stopped } from '../command.js';
import { ENDPOINT_OPTIONS, readEndpoint } from '../endpoint.js';
import { messageOf, UsageError } from '../failure.js';
import { listen } from '../listener.js';
import { lineFor, ProgressBar } from '../progress.js';
import { note, print } from '../terminal.js';

async function prepare(folder: string): Promise<void> {
  try {
    await mkdir(folder, { recursive: true });
    await access(folder, constants.W_OK);
  } catch (error) {
    throw new UsageError(`Cannot save into ${folder}: ${messageOf(error)}`);
  }
}

/** Prints the paths that arrive, many to a write. */
function printPaths(transfer: IncomingTransfer, folder: string): void {
  const lines: string[] = [];
  let printed = Promise.resolve();
  transfer.on('entry', (result) => {
    const line = lineFor(result);
    if (line === null || lines.push(join(folder, line)) > 1) return;
    // A failure of stdout stops the whole command, and is reported there.
    printed = printed.then(() => print(lines.splice(0))).catch(ignore);
  });
}

/** Shows a transfer until it ends. Rejects if it was not saved whole. */
async function follow(transfer: IncomingTransfer, folder: string, timeout: number | undefined): Promise<void> {
  const bar = new ProgressBar();
  printPaths(transfer.on('progress', bar.update), folder);
  const timer = timeout === undefined ? undefined : setTimeout(() => transfer.cancel(timedOut(timeout)), timeout);
  try {
    await transfer.finished;
  } catch (error) {
    // However the sender failed, for this end it is the work that did.
    throw new Error(messageOf(error));
  } finally {
    clearTimeout(timer);
    bar.stop();
    note(`Received ${bar.summarise(transfer.report)}`);
  }
}

export const receive = defineCommand({
  summary: 'Save what "sockety send" sends, and print each path',
  usage: 'receive <address> --out <folder> [options]',
  help: `  --out <folder>    where to save; made if it is missing
  --overwrite       replace files that differ
  --sync            confirm nothing before it is on the disk itself
  --keep <time>     how long the start of a cut file is kept for resuming; 168h by default
  --once            exit after one transfer, with 0 if it was whole
  --cert <file>     listen on TLS with this certificate
  --key <file>      its key
  --ca <file>       require a client certificate from this authority
  --token <text>    require this token; by default $SOCKETY_TOKEN
  --timeout <time>  for each sender's whole transfer, such as 30s or 2m`,
  arity: [1, 1],
  options: {
    ...ENDPOINT_OPTIONS,
    out: { type: 'string' },
    overwrite: { type: 'boolean' },
    sync: { type: 'boolean' },
    keep: { type: 'string' },
    once: { type: 'boolean' },
  },
  async run([address], values, stop) {
    const { out: folder, overwrite, sync, keep, once } = values;
    if (!folder) throw new UsageError('Say where to save, with --out <folder>');
    const endpoint = readEndpoint(address, values);
    const keepPartialsFor = keep === undefined ? undefined : parseDuration('--keep', keep);
    await prepare(folder);
    const server = await listen(endpoint);
    const receiver = new FileReceiver(folder, { overwrite, sync, keepPartialsFor });
    server.on('connection', (connection) => {
      limitTime(connection, endpoint.timeout);
      connection.on('message', receiver.handler);
    });

    const first = new Promise<void>((settleFirst) => {
      receiver.on('transfer', (transfer) => {
        const outcome = follow(transfer, resolve(folder), endpoint.timeout);
        // The sender leaves once it has the last reply, which closing first could cut off.
        if (once) settleFirst(harmless(outcome.finally(() => transfer.connection.close())));
        else outcome.catch((error: unknown) => (stop.aborted ? undefined : note(`sockety: ${messageOf(error)}`)));
      });
    });
    try {
      await Promise.race([first, stopped(stop)]);
      if (once) stop.throwIfAborted();
    } finally {
      // Senders take this for a lost connection, and so try again when the receiver is only being restarted.
      const reason = new SocketyError('CONNECTION_CLOSED', 'The receiver was stopped');
      for (const client of server.clients) client.destroy(reason);
      server.destroy();
      await receiver.close();
    }
  },
});
