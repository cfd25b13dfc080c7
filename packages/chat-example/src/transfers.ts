import { FastReply, type FileTransfer, fastReplyError, type IncomingFile, type Pool } from 'sockety';
import { Action, download, upload } from './protocol.js';

const REPORT_INTERVAL = 100;

/** Takes a whole percentage. */
export type OnProgress = (percent: number) => void;

async function track<Result>(work: Promise<Result>, share: () => number, onProgress: OnProgress): Promise<Result> {
  const report = (): void => onProgress(Math.floor(Math.min(share(), 1) * 100));
  const timer = setInterval(report, REPORT_INTERVAL);
  report();
  return work.finally(() => clearInterval(timer));
}

/** Resolves once the server has the file whole. Lines go on passing in both directions meanwhile. */
export async function sendFile(pool: Pool, file: FileTransfer, onProgress: OnProgress): Promise<void> {
  const [connection] = pool.connections;
  if (connection === undefined) throw new Error('Not connected: send the file once the server is back');
  const before = connection.stats.bytesSent;
  const request = connection.send(upload({ files: [file] }));
  const share = (): number => (connection.stats.bytesSent - before) / (file.size || 1);
  const reply = await track(request.response(), share, onProgress);
  if (typeof reply === 'number' && reply !== FastReply.Accept) throw fastReplyError(reply, Action.Upload);
}

/** Asks for a shared file, and resolves with what `read` makes of it. */
export async function fetchFile<Result>(
  pool: Pool,
  id: string,
  read: (file: IncomingFile) => Promise<Result>,
  onProgress: OnProgress,
): Promise<Result> {
  const reply = await pool.send(download({ data: id })).response();
  if (typeof reply === 'number') throw fastReplyError(reply, Action.Download);
  const [file] = reply.files();
  return track(read(file), () => file.bytesRead / (file.size || 1), onProgress);
}
