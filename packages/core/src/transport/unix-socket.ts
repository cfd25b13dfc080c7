import { once } from 'node:events';
import { lstat, rm } from 'node:fs/promises';
import net from 'node:net';
import { misuse } from '../errors.js';
import { ignore } from '../support/deferred.js';

const MAX_PATH_SIZE = process.platform === 'linux' ? 107 : 103;

const ADDRESS = /^(?:(?:tcp|tls|wss?):\/\/|unix:|[\w.:%[\]-]*:\d+$)/;

/** A port from an environment variable is a string, which Node takes as a port too. */
export function isPath(where: unknown): where is string {
  return typeof where === 'string' && !/^\d+$/.test(where);
}

/** A string that is not a port names a socket file, which an address or a host is not meant to. */
export function refuseAddress(path: string, next: unknown, method: 'listen' | 'connect'): void {
  if (typeof next === 'number') throw misuse(`The port comes first: write ${method}(port, host)`);
  if (!ADDRESS.test(path)) return;
  const forms = `${method}(port, host), ${method}(path) or ${method}(parseAddress(text))`;
  throw misuse(`${JSON.stringify(path)} would be taken as the name of a file: write ${forms}`);
}

/** Whether a listener at this path shows as a file: an abstract socket and a Windows pipe do not. */
export function isSocketFile(path: string): boolean {
  return process.platform !== 'win32' && !path.startsWith('\0');
}

/** Some versions of Node cut a long path short, and so use another file. */
export function checkSocketPath(path: string): void {
  if (isSocketFile(path) && Buffer.byteLength(path) > MAX_PATH_SIZE) {
    throw misuse(`The path of a Unix socket may take ${MAX_PATH_SIZE} bytes: ${JSON.stringify(path)} is longer`);
  }
}

/** Removes a socket file that nothing listens on. A live socket, and any other kind of file, stays. */
export async function removeIfStale(path: string): Promise<void> {
  const found = await lstat(path).catch(ignore);
  if (!found?.isSocket()) return;
  const probe = net.connect(path);
  const refused = await once(probe, 'connect').then(
    () => false,
    (error: NodeJS.ErrnoException) => error.code === 'ECONNREFUSED',
  );
  probe.destroy();
  // Another server may have taken the path while we probed.
  if (refused && (await lstat(path).catch(ignore))?.ctimeMs === found.ctimeMs) await rm(path, { force: true });
}
