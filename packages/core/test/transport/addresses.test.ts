import fs from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { type Connection, connect, createSecureServer, createServer, type Server, secureConnect } from 'sockety';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createAuthority } from '../support/certificates.js';
import { dial, HOST, portOf, serve } from '../support/connections.js';
import { temporaryFolder } from '../support/folders.js';
import { startScript } from '../support/processes.js';
import { drafts, failureOf, MiB, noise, responseTo } from '../support/traffic.js';

const { ca, issue } = await createAuthority();
const keys = await issue();
const socketPath = () => join(temporaryFolder(), 'a.sock');

function echoing(server: Server = createServer()) {
  onTestFinished(() => server.destroy());
  return server.on('connection', (connection) =>
    connection.on('message', async (message) => message.respond({ data: await message.dataBuffer() })),
  );
}

async function expectEcho(client: Connection) {
  const data = noise(MiB);
  expect((await (await responseTo(client.send(drafts.data({ data })))).dataBuffer()).equals(data)).toBe(true);
  await client.close();
}

describe.each([
  ['plain', createServer, connect, {}, {}],
  ['TLS', createSecureServer, secureConnect, keys, { ca }],
])('%s', (_name, create, open, serverTls, clientTls) => {
  // `credentials` is an option of ours, and `ca` one of Node's.
  const options = { ...clientTls, credentials: 'token' };
  const start = () => echoing(create({ ...serverTls, authenticate: ({ credentials }) => credentials === 'token' }));

  test.each<[string, (server: Server) => Promise<void>]>([
    ['listen(port, host)', (server) => server.listen(0, HOST)],
    ['listen(options)', (server) => server.listen({ port: 0, host: HOST })],
  ])('%s takes every form of connecting', async (_form, listen) => {
    const server = start();
    await listen(server);
    const port = portOf(server);
    await expectEcho(open(port, HOST, options));
    await expectEcho(open(port, undefined, options));
    await expectEcho(open(port, { ...options, host: HOST }));
    await expectEcho(open(String(port), options));
    await expectEcho(open({ ...options, port, host: HOST }));
  });

  test.each(['listen(path)', 'listen({ path })'])('%s takes every form of connecting', async (form) => {
    const [server, path] = [start(), socketPath()];
    await (form === 'listen(path)' ? server.listen(path) : server.listen({ path }));
    expect(server.address()).toBe(path);
    await expectEcho(open(path, options));
    await expectEcho(open({ ...options, path }));
    await server.close();
    expect(fs.existsSync(path)).toBe(false);
  });
});

const hasIpv6 = Object.values(networkInterfaces()).some((all) => all?.some(({ address }) => address === '::1'));
const loopbacks = [
  { address: '::1', family: 6 },
  { address: HOST, family: 4 },
];

test.each(hasIpv6 ? [HOST, '::1'] : [HOST])('localhost connects to a listener on %s only', async (host) => {
  const server = echoing();
  await server.listen(0, host);
  // Not every hosts file gives both addresses.
  await expectEcho(connect(portOf(server), 'localhost', { lookup: (_host, _options, done) => done(null, loopbacks) }));
});

test('a port in use rejects listen(), and a refused connection fails what was queued', async () => {
  const { server, port } = await serve();
  expect(await failureOf(echoing().listen(port, HOST))).toMatchObject({ code: 'EADDRINUSE' });
  await server.close();
  const client = dial(port);
  const refusal = { code: 'CONNECTION_FAILED', maybeHandled: false, cause: { code: 'ECONNREFUSED' } };
  expect(await Promise.all([client.ready(), client.call('a')].map(failureOf))).toMatchObject([refusal, refusal]);
});

test('a stale Unix socket file after a crash is replaced', async () => {
  const path = socketPath();
  await startScript(`
    import { createServer } from 'sockety';
    await createServer().listen(${JSON.stringify(path)});
    process.kill(process.pid, 'SIGKILL');`).exited;
  expect(fs.statSync(path).isSocket()).toBe(true);
  await echoing().listen(path);
  await expectEcho(connect(path));
});

test('a live socket or a regular file is never removed', async () => {
  const [live, file] = [socketPath(), socketPath()];
  await echoing().listen(live);
  fs.writeFileSync(file, 'kept');
  for (const path of [live, file]) {
    const server = createServer();
    expect(await failureOf(server.listen(path))).toMatchObject({ code: 'EADDRINUSE' });
    await server.close();
  }
  await expectEcho(connect(live));
  expect(fs.readFileSync(file, 'utf8')).toBe('kept');
});

test.each([undefined, 0o660])('a Unix socket is for its owner alone unless mode widens it: %s', async (mode) => {
  const path = socketPath();
  await echoing().listen({ path, mode });
  expect(fs.statSync(path).mode & 0o777).toBe(mode ?? 0o600);
});
