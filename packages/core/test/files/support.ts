import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { dirname, join } from 'node:path';
import { connect } from 'sockety';
import {
  FileReceiver,
  type FileReceiverOptions,
  type IncomingTransfer,
  type IncompleteTransferError,
  type SendFilesOptions,
  sendFiles,
} from 'sockety/files';
import { onTestFinished } from 'vitest';
import { HOST, portOf, serve } from '../support/connections.js';
import { temporaryFolder } from '../support/folders.js';
import { failureOf } from '../support/traffic.js';

export function folderWith(files: Record<string, string | Buffer>) {
  const folder = temporaryFolder();
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
    fs.writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Every path in a folder. Unlike Node's own `recursive`, it follows no link. */
export const list = (folder: string): string[] =>
  fs
    .readdirSync(folder, { withFileTypes: true })
    .flatMap((entry) => [
      entry.name,
      ...(entry.isDirectory() ? list(join(folder, entry.name)).map((name) => `${entry.name}/${name}`) : []),
    ])
    .sort();

export const read = (...path: string[]) => fs.readFileSync(join(...path), 'utf8');
export const modeOf = (...path: string[]) => (fs.lstatSync(join(...path)).mode & 0o7777).toString(8);
export const partsIn = (folder: string) => list(folder).filter((name) => name.endsWith('.part'));
export const digestOf = (path: string) => createHash('sha256').update(fs.readFileSync(path)).digest('hex');

/** All that a faithful copy keeps. Times are to the tenth of a millisecond, against the source's finer ones. */
export function differences(source: string, copy: string) {
  const describe = (path: string) => {
    const stats = fs.lstatSync(path, { throwIfNoEntry: false });
    const content = stats?.isFile() ? digestOf(path) : stats?.isSymbolicLink() ? fs.readlinkSync(path) : '';
    return { rest: `${stats?.mode} ${content}`, time: stats?.mtimeMs ?? 0 };
  };
  return [...new Set([...list(source), ...list(copy)])].filter((name) => {
    const [ours, theirs] = [describe(join(source, name)), describe(join(copy, name))];
    return ours.rest !== theirs.rest || Math.abs(ours.time - theirs.time) > 0.1;
  });
}

export async function startReceiver(options?: FileReceiverOptions, out = temporaryFolder()) {
  const receiver = new FileReceiver(out, options);
  const transfers: IncomingTransfer[] = [];
  receiver.on('transfer', (transfer) => transfers.push(transfer));
  const { port, errors } = await serve(receiver.handler);
  onTestFinished(() => receiver.close());
  const send = (paths: string | string[], options?: SendFilesOptions, to = port) =>
    sendFiles(() => connect(to, HOST), paths, options);
  return { receiver, out, port, errors, transfers, send };
}

/** The failures of a transfer that must not be whole, as lines. */
export async function failuresOf(sending: Promise<unknown>) {
  const { report } = (await failureOf(sending)) as IncompleteTransferError;
  return report.failures.map(({ code, message }) => `${code} ${message}`).sort();
}

/** A link to a loopback port. Once it has carried `limit` bytes toward the port, it calls `atLimit` and holds the rest. */
export async function startLink(port: number) {
  const sockets = new Set<net.Socket>();
  const held: (() => void)[] = [];
  const link = {
    port: 0,
    target: port,
    carried: 0,
    connections: 0,
    limit: Number.POSITIVE_INFINITY,
    atLimit: () => {},
    cut() {
      held.length = 0;
      for (const socket of sockets) socket.destroy();
    },
    release() {
      link.limit = Number.POSITIVE_INFINITY;
      for (const go of held.splice(0)) go();
    },
    /** Resolves once `bytes` more have passed. */
    holdAfter: (bytes: number) =>
      new Promise<void>((resolve) => Object.assign(link, { limit: link.carried + bytes, atLimit: resolve })),
  };
  const server = net.createServer({ noDelay: true }, (near) => {
    link.connections++;
    const far = net.connect({ port: link.target, host: HOST, noDelay: true });
    const pass = (chunk: Buffer) => {
      const room = link.limit - link.carried;
      link.carried += Math.min(room, chunk.length);
      far.write(chunk.subarray(0, room));
      if (chunk.length <= room) return;
      near.pause();
      held.push(() => [pass(chunk.subarray(room)), near.resume()]);
      link.atLimit();
    };
    near.on('data', pass);
    far.pipe(near);
    for (const socket of [near, far]) {
      sockets.add(socket);
      socket.on('error', () => {}).on('close', () => [sockets.delete(socket), near.destroy(), far.destroy()]);
    }
  });
  onTestFinished(() => {
    link.cut();
    server.close();
  });
  await once(server.listen(0, HOST), 'listening');
  link.port = portOf(server);
  return link;
}

/** The bytes in the partial files of a folder. */
export const keptBytes = (folder: string) =>
  partsIn(folder).reduce(
    (sum, name) => sum + (fs.statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0),
    0,
  );

export function pretendPlatform(platform: string) {
  const real = Object.getOwnPropertyDescriptor(process, 'platform') as PropertyDescriptor;
  Object.defineProperty(process, 'platform', { value: platform });
  onTestFinished(() => void Object.defineProperty(process, 'platform', real));
}
