import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { access } from 'node:fs/promises';
import type net from 'node:net';
import { dirname } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { checkSocketPath, isSocketFile, removeIfStale } from './unix-socket.js';

export interface ListenOptions extends net.ListenOptions {
  /** Who may connect to a Unix socket, as file permissions. By default its owner alone: 0o600. */
  readonly mode?: number;
}

const OWNER_ONLY = 0o600;
/** Connecting takes permission to write. It is also the usual umask, under which other files are made as ever. */
const OTHERS_WRITE = 0o022;

/** The kernel queues clients from the moment of binding, so a wide umask would let strangers in before the chmod. */
function bindPrivately(server: net.Server, options: ListenOptions): net.Server {
  // A thread may not set the umask.
  if (!isMainThread) return server.listen(options);
  const umask = process.umask(OTHERS_WRITE);
  process.umask(umask | OTHERS_WRITE);
  try {
    return server.listen(options);
  } finally {
    process.umask(umask);
  }
}

export async function listen(server: net.Server, options: ListenOptions): Promise<void> {
  const { path, mode, readableAll, writableAll } = options;
  if (path === undefined || !isSocketFile(path)) {
    await once(server.listen(options), 'listening');
    return;
  }
  checkSocketPath(path);
  // For a folder that is missing, binding would say EACCES.
  await access(dirname(path));
  await removeIfStale(path);
  await once(bindPrivately(server, options), 'listening');
  if (mode === undefined && (readableAll || writableAll)) return;
  try {
    chmodSync(path, mode ?? OWNER_ONLY);
  } catch (error) {
    server.close();
    throw error;
  }
}
