import { mkdtemp, rm } from 'node:fs/promises';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { createSecureServer, createServer, parseAddress, type ServerOptions } from 'sockety';
import { DEFAULT_ADDRESS, readOptional, run } from '../program.js';
import { printable } from '../text.js';
import { createHandler } from './handler.js';
import { createPageServer, listenNear } from './page.js';
import { Room } from './room.js';
import { Shelf } from './shelf.js';

const USAGE = 'Usage: npm run chat:server -- [host:port] [--cert <file> --key <file>]';

/** A chat needs far less than the defaults allow, and this is what one client can cost the server. */
const LIMITS: ServerOptions = {
  maxBufferedBytes: 2 * 1024 * 1024,
  maxPayloadSize: 64 * 1024,
  maxFiles: 1,
  maxHeadSize: 1024,
  maxRunningHandlers: 16,
  closeTimeout: 2000,
};

run(async () => {
  const { values, positionals } = parseArgs({
    options: { cert: { type: 'string' }, key: { type: 'string' }, help: { type: 'boolean', short: 'h' } },
    allowPositionals: true,
  });
  if (values.help) return console.log(USAGE);
  const [cert, key] = [values.cert, values.key].map(readOptional);
  const address = parseAddress(positionals[0] ?? DEFAULT_ADDRESS, cert || key ? 'tls' : 'tcp');
  if ([cert, key].some((pem) => (pem !== undefined) !== (address.protocol === 'tls'))) {
    throw new Error('TLS takes both --cert and --key, with a tls:// or a plain host:port address');
  }

  const server = cert ? createSecureServer({ ...LIMITS, cert, key }) : createServer(LIMITS);
  const folder = await mkdtemp(join(tmpdir(), 'sockety-chat-'));
  const room = new Room();
  const handler = createHandler(room, new Shelf(folder));
  server.on('connection', (connection) => {
    connection.on('message', handler);
    connection.on('error', (error) => console.error(`${connection.peer.address}: ${printable(error.message)}`));
    connection.on('close', () => room.leave(connection));
  });

  try {
    const stopped = new Promise((resolve) => {
      for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
    });
    await server.listen(address);
    const bound = server.address() as AddressInfo | string;
    const where = typeof bound === 'string' ? bound : `${bound.address}, port ${bound.port}`;
    const pages = createPageServer(server, cert ? { cert, key } : null);
    const near =
      typeof bound === 'string' ? { host: '127.0.0.1', port: 9000 } : { host: bound.address, port: bound.port };
    await listenNear(pages, near.port + 1, near.host);
    const host = near.host.includes(':') ? `[${near.host}]` : near.host;
    console.log(`The chat is open on ${where}${cert ? ', with TLS' : ''}. Ctrl-C closes it.`);
    console.log(`Its page is at ${cert ? 'https' : 'http'}://${host}:${(pages.address() as AddressInfo).port}/`);
    await stopped;
  } finally {
    await server.close();
    await rm(folder, { recursive: true, force: true });
  }
});
