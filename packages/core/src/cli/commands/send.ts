import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import { type Connection, Draft, FileTransfer, fastReplyError } from '../../index.js';
import { CLIENT_HELP, withConnection } from '../client.js';
import { defineCommand } from '../command.js';
import { ENDPOINT_OPTIONS, readEndpoint } from '../endpoint.js';
import { isNotImplemented } from '../failure.js';
import { Action, addReceipts, checkReceipt, type Receipt } from '../files/actions.js';
import { batches, findSources, type Sources } from '../files/sources.js';
import { type Amount, count, Progress } from '../progress.js';
import { note } from '../terminal.js';

/** Files in one message. Far below `maxFiles` and `maxHeadSize`, and so a folder of any size takes little memory. */
const BATCH = 500;

const sizeOf = (files: readonly FileTransfer[]): number => files.reduce((sum, file) => sum + file.size, 0);

async function sendBatch(connection: Connection, action: Action, files: FileTransfer[]): Promise<Receipt> {
  const reply = await connection.send(Draft.for(action).files(files)()).response();
  if (typeof reply === 'number') throw fastReplyError(reply, action);
  return reply.msgpack<Receipt>();
}

async function transfer(connection: Connection, { files, emptyFolders }: Sources): Promise<void> {
  const placeholders = emptyFolders.map((name) =>
    FileTransfer.buffer('', posix.join(name, `.sockety-${randomUUID()}.part`)),
  );
  const total: Amount = { files: files.length, bytes: sizeOf(files) };
  await connection.call(Action.Begin, total).catch((error: unknown) => {
    throw isNotImplemented(error) ? new Error('The peer takes no files: run "sockety receive" there') : error;
  });

  let confirmed: Amount = { files: 0, bytes: 0 };
  let sentBefore = connection.stats.bytesSent;
  let receipt: Receipt = { failed: 0, cause: null };
  const progress = new Progress(total, () => ({
    files: confirmed.files,
    bytes: confirmed.bytes + connection.stats.bytesSent - sentBefore,
  }));
  try {
    for (const batch of batches(files, BATCH)) {
      receipt = addReceipts(receipt, await sendBatch(connection, Action.Save, batch));
      confirmed = { files: confirmed.files + batch.length, bytes: confirmed.bytes + sizeOf(batch) };
      sentBefore = connection.stats.bytesSent;
    }
    for (const batch of batches(placeholders, BATCH)) {
      receipt = addReceipts(receipt, await sendBatch(connection, Action.Folders, batch));
    }
    await connection.call(Action.End);
  } finally {
    progress.stop();
  }
  checkReceipt(receipt);
  note(`Sent ${progress.summarise(total)}`);
}

export const send = defineCommand({
  summary: 'Send files and folders to "sockety receive"',
  usage: 'send <address> <paths...> [options]',
  help: `  --skip-links      succeed although links and special files inside folders are left out\n${CLIENT_HELP}`,
  arity: [2, Number.POSITIVE_INFINITY],
  options: { ...ENDPOINT_OPTIONS, 'skip-links': { type: 'boolean' } },
  async run([address, ...paths], values, stop) {
    const endpoint = readEndpoint(address, values);
    const sources = await findSources(paths, stop);
    const { skipped } = sources;
    for (const path of skipped) note(`Skipping ${path}: it is a link or a special file`);
    await withConnection(endpoint, stop, (connection) => transfer(connection, sources));
    if (skipped.length > 0 && !values['skip-links']) {
      throw new Error(`Left out ${count(skipped.length, 'path')}, named above. --skip-links accepts that`);
    }
  },
});
