import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import { describe, SocketyError } from '../errors.js';

interface UnixCredentials {
  readonly uid: number;
  readonly gid: number;
  readonly pid: number;
}

type GetSockOpt = (fd: number, level: number, name: number, value: Uint32Array, size: Uint32Array) => number;

interface Koffi {
  load(library: null): { func(prototype: string): GetSockOpt };
}

// Linux numbers these differently on a few other architectures.
const SUPPORTED_ARCHITECTURES: readonly string[] = ['x64', 'arm64', 'ia32', 'arm', 'riscv64', 's390x', 'loong64'];
const SOL_SOCKET = 1;
const SO_PEERCRED = 17;

let getsockopt: GetSockOpt | undefined;

function load(): GetSockOpt {
  // Only a bundle in the form of an ES module has no `__filename`, and its packages are those of the main script.
  const from = typeof __filename === 'string' ? __filename : realpathSync(process.argv[1]);
  // Not a plain `require`, or bundlers would look for a package that may not be installed.
  const koffi = createRequire(from)('koffi') as Koffi;
  return koffi.load(null).func('int getsockopt(int fd, int level, int name, void *value, void *size)');
}

/** Asks the kernel who is at the other end of a Unix socket. Throws if it cannot. */
export function readUnixCredentials(socket: Socket): UnixCredentials {
  try {
    if (process.platform !== 'linux' || !SUPPORTED_ARCHITECTURES.includes(process.arch))
      throw new Error('this is not Linux');
    // Node has no public way to a socket's descriptor.
    const fd = (socket as { _handle?: { fd: number } })._handle?.fd ?? -1;
    const value = new Uint32Array(3);
    getsockopt ??= load();
    const failed = getsockopt(fd, SOL_SOCKET, SO_PEERCRED, value, Uint32Array.of(value.byteLength)) !== 0;
    const [pid, uid, gid] = value;
    // The kernel answers with an id of -1 for a socket that is not a connected Unix socket.
    if (failed || uid === 0xffffffff) throw new Error('the socket is not a connected Unix socket');
    return { uid, gid, pid };
  } catch (cause) {
    const [why] = describe(cause).split('\n');
    throw new SocketyError('UNSUPPORTED', `A Unix peer's uid, gid and pid need Linux and the package koffi: ${why}`, {
      cause,
    });
  }
}
