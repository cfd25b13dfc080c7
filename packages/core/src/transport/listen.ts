import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import type net from 'node:net';
import { checkSocketPath, isSocketFile, removeIfStale } from './unix-socket.js';

export interface ListenOptions extends net.ListenOptions {
  /** Who may connect to a Unix socket, as file permissions. By default its owner alone: 0o600. */
  readonly mode?: number;
}

const OWNER_ONLY = 0o600;

export async function listen(server: net.Server, options: ListenOptions): Promise<void> {
  const { path, mode, readableAll, writableAll } = options;
  if (path === undefined || !isSocketFile(path)) {
    await once(server.listen(options), 'listening');
    return;
  }
  checkSocketPath(path);
  await removeIfStale(path);
  await once(server.listen(options), 'listening');
  if (mode === undefined && (readableAll || writableAll)) return;
  try {
    // Until now the umask has decided who may connect.
    chmodSync(path, mode ?? OWNER_ONLY);
  } catch (error) {
    server.close();
    throw error;
  }
}
