import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { access } from 'node:fs/promises';
import type net from 'node:net';
import { dirname } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { misuse, refuseCallback } from '../errors.js';
import { LISTEN_OPTIONS, refuseTls } from '../node-options.js';
import { checkOptionNames } from '../option-names.js';
import { checkSocketPath, isPath, isSocketFile, refuseAddress, removeIfStale } from './unix-socket.js';

export interface ListenOptions extends net.ListenOptions {
  /** Who may connect to a Unix socket, as file permissions. By default its owner alone: 0o600. */
  readonly mode?: number | undefined;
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

/** Node's default of 511 loses connections when thousands of clients return at once. */
const BACKLOG = 4096;

/** The options that the arguments of `listen` come to. */
export function listenOptions([where, host, ...more]: readonly unknown[]): ListenOptions {
  refuseCallback([where, host, ...more], 'listen', 'await it');
  if (isPath(where)) refuseAddress(where, host, 'listen');
  const takesHost = typeof where !== 'object' && !isPath(where) && typeof host === 'string';
  if ([takesHost ? undefined : host, ...more].some((each) => each !== undefined))
    throw misuse('listen() takes (port, host?), (path) or (options)');
  if (typeof where === 'object')
    return checkOptionNames(refuseTls(where ?? {}, 'createSecureServer()'), LISTEN_OPTIONS, 'listen');
  return isPath(where) ? { path: where } : { port: Number(where ?? 0), host: host as string | undefined };
}

export async function listen(server: net.Server, given: ListenOptions, defaultMode: number | undefined): Promise<void> {
  const options = { backlog: BACKLOG, ...given };
  const { path, port, mode = path === undefined ? undefined : defaultMode, readableAll, writableAll } = options;
  if (path !== undefined && port !== undefined) throw misuse('listen() takes a port or a path, not both');
  if (path === undefined || !isSocketFile(path)) {
    if (mode !== undefined)
      throw misuse('Only a socket file has a mode: anyone on this machine can connect to a port or an abstract socket');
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
