import { statSync } from 'node:fs';
import { join } from 'node:path';
import {
  connect,
  createPool,
  createSecureServer,
  createServer,
  MessageHandler,
  Method,
  parseAddress,
  RemoteError,
  type Server,
  secureConnect,
} from 'sockety';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createAuthority } from '../support/certificates.js';
import { dial, HOST, portOf, serve } from '../support/connections.js';
import { temporaryFolder } from '../support/folders.js';
import { codeOf, eventually, failureOf } from '../support/traffic.js';

const handler = new MessageHandler().rpc('echo', (input) => input);
const callback = (() => {}) as never;
const start = async (server: Server) => (await serve(undefined, undefined, server)).port;

test('a server gives its handler to every connection', async () => {
  const { ca, issue } = await createAuthority();
  const clients = [
    dial(await start(createServer(handler))),
    dial(await start(createServer({ pauseOnConnect: true }, handler))),
    secureConnect(await start(createSecureServer({ ...(await issue()), pauseOnConnect: true }, handler)), HOST, { ca }),
  ];
  expect(await Promise.all(clients.map((client) => client.call('echo', 1)))).toEqual([1, 1, 1]);
});

test.each<[string, () => unknown]>([
  ['takes a MessageHandler', () => createServer(callback)],
  ['takes a MessageHandler', () => createServer({}, callback)],
  ['createServer(handler)', () => createServer().on('connection', handler as never)],
  ['createServer(handler)', () => createServer().on('message' as never, callback)],
  ['await server.listen()', () => createServer().on('listening' as never, callback)],
  ['no callback', () => createServer().listen(0, callback)],
  ['no callback', () => Reflect.apply(createServer().listen, createServer(), [0, HOST, callback])],
  ['no callback', () => Reflect.apply(createServer().close, createServer(), [callback])],
  ['no callback', () => connect(0, HOST, callback)],
  ['with authenticate', () => createServer({ credentials: 'token' } as never)],
  ['createSecureServer()', () => createServer({ requestCert: true } as never)],
  ['createSecureServer()', () => createServer().listen(parseAddress(`tls://${HOST}:0`))],
  ['secureConnect()', () => connect(0, HOST, { ca: 'pem' } as never)],
  ['secureConnect()', () => connect(parseAddress(`tls://${HOST}:0`))],
  ['not its path', () => secureConnect(0, HOST, { ca: 'ca.pem' })],
  ['not its path', () => createSecureServer({ key: 'key.pem', cert: 'cert.pem' })],
  ['listen(port, host)', () => createServer().listen(`${HOST}:0`)],
  ['listen(path)', () => createServer().listen('unix:x.sock')],
  ['connect(port, host)', () => connect(`tcp://${HOST}:0`)],
  ['connect(port, host)', () => connect('[::1]:0')],
  ['port comes first', () => connect(HOST, 0 as never)],
  ['write authenticate', () => createServer({ authentication: callback } as never)],
  ['write maxPayloadSize', () => connect(0, HOST, { maxPayloadsize: 1 } as never)],
  ['write maxAttempts', () => createPool(`${HOST}:1`, { maxAtempts: 1 } as never)],
  ['write schema', () => Method.unary({ shema: {} } as never)],
  ["not '3'", () => createServer({ maxFiles: '3' as never })],
  ['not NaN', () => connect(Number.NaN)],
  ['createPool()', () => connect(0, HOST, { credentials: () => 'token' })],
])('MISUSE says: %s (%#)', async (text, slip) => {
  await expect(async () => slip()).rejects.toMatchObject({ code: 'MISUSE', message: expect.stringContaining(text) });
});

test('close() of a connection or a pool takes no callback either', async () => {
  const { port } = await serve(handler);
  const pool = createPool([`tcp://${HOST}:${port}`]);
  onTestFinished(() => pool.destroy());
  for (const sender of [dial(port), pool])
    expect(() => Reflect.apply(sender.close, sender, [callback])).toThrow('no callback');
});

test('the form that those errors advise works', async () => {
  const server = createServer(handler);
  onTestFinished(() => server.destroy());
  await server.listen(parseAddress(`${HOST}:0`));
  expect(await connect(parseAddress(`tcp://${HOST}:${portOf(server)}`)).call('echo', 1)).toBe(1);
});

test('an Error that authenticate returns refuses', async () => {
  const { port } = await serve(handler, { authenticate: () => new RemoteError('NO', 'no entry') });
  await expect(dial(port).ready()).rejects.toThrow('no entry');
});

test('a bug in authenticate is reported, once', async () => {
  const { port, server } = await serve(handler, {
    authenticate: ({ credentials }) => (credentials as { token: string }).token,
  });
  const onError = vi.fn();
  server.on('error', onError);
  for (let i = 0; i < 2; i++) expect(await codeOf(dial(port).ready())).toBe('UNAUTHORIZED');
  await eventually(() => expect(server.stats.refused).toBe(2));
  expect(onError.mock.calls).toMatchObject([[{ cause: expect.any(TypeError) }]]);
});

test('a context that is refused leaves no trace, and an unknown authority names ca', async () => {
  const { ca, issue } = await createAuthority();
  const server = createSecureServer(await issue(), handler);
  const port = await start(server);
  const { key } = await issue();
  expect(() => server.setSecureContext({ key })).toThrow();
  server.setSecureContext({ ca });
  expect(await secureConnect(port, HOST, { ca }).call('echo', 1)).toBe(1);
  expect((await failureOf(secureConnect(port, HOST).ready())).message).toContain('as ca');
});

test('a socket in a missing folder says so', async () => {
  expect(await codeOf(createServer().listen(join(temporaryFolder(), 'absent/a.sock')))).toBe('ENOENT');
});

test('under a wide umask, a socket is never open to others', async () => {
  const path = join(temporaryFolder(), 'a.sock');
  const umask = process.umask(0);
  const server = createServer();
  onTestFinished(() => void process.umask(umask));
  onTestFinished(() => server.destroy());
  const { listener } = server as unknown as { listener: NodeJS.EventEmitter };
  const atFirst = new Promise<number>((resolve) => listener.once('listening', () => resolve(statSync(path).mode)));
  await server.listen(path);
  expect([(await atFirst) & 0o022, process.umask(umask)]).toEqual([0, 0]);
});
