import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import net from 'node:net';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { node, type Running, start } from './processes.js';

export const HOST = '127.0.0.1';

const SOCKETY = join(dirname(require.resolve('sockety/package.json')), require('sockety/package.json').bin.sockety);
const DAEMON_TRIES = 500;

/** A pair of programs that copy files. */
export interface Copier {
  readonly name: string;
  /** Starts the receiving end, and waits until it listens. */
  listen(out: string): Promise<{ receiver: Running; port: number }>;
  /** The command that sends. `resumable` is for a transfer that will be cut, and for the one after it. */
  send(port: number, source: string, how: { resumable?: boolean; measured?: boolean }): string[];
}

export const sockety: Copier = {
  name: 'sockety',
  async listen(out) {
    const receiver = start([...node(true), SOCKETY, 'receive', ':0', '--out', out]);
    return { receiver, port: Number(await receiver.says(/Listening on \S+:(\d+)\n/)) };
  },
  send: (port, source, { resumable, measured = false }) => [
    ...node(measured),
    SOCKETY,
    'send',
    `:${port}`,
    source,
    ...(resumable ? ['--retry=0'] : []),
  ],
};

export const rsync: Copier = {
  name: 'rsync',
  async listen(out) {
    const [port, config] = [await freePort(), `${out}.conf`];
    // Started by root, the daemon would become "nobody", who may not write here.
    const user = process.getuid?.() === 0 ? ['uid = 0', 'gid = 0'] : [];
    const settings = ['use chroot = no', 'reverse lookup = no', 'log file = /dev/null', ...user];
    writeFileSync(config, [...settings, '[out]', `path = ${out}`, 'read only = no', ''].join('\n'));
    const receiver = start([
      'rsync',
      '--daemon',
      '--no-detach',
      `--config=${config}`,
      `--address=${HOST}`,
      `--port=${port}`,
    ]);
    for (let tries = 0; tries < DAEMON_TRIES; tries++) {
      if (await accepts(port)) return { receiver, port };
      await setTimeout(10);
    }
    throw new Error(`The rsync daemon did not start: ${(await receiver.stop()).said}`);
  },
  send: (port, source, { resumable }) => [
    'rsync',
    '-a',
    ...(resumable ? ['--partial'] : []),
    source,
    `rsync://${HOST}:${port}/out/`,
  ],
};

export const hasRsync = (): boolean => spawnSync('rsync', ['--version']).status === 0;

async function freePort(): Promise<number> {
  const server = net.createServer().listen(0, HOST);
  await once(server, 'listening');
  const { port } = server.address() as net.AddressInfo;
  await once(server.close(), 'close');
  return port;
}

function accepts(port: number): Promise<boolean> {
  const socket = net.connect(port, HOST);
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}
