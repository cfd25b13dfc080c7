import { execFileSync, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createSecureContext } from 'node:tls';
import {
  connect,
  connectInMemory,
  createSecureServer,
  createServer,
  MessageHandler,
  type SecureConnectOptions,
  secureConnect,
} from 'sockety';
import { expect, onTestFinished, test } from 'vitest';
import { createAuthority } from '../support/certificates.js';
import { HOST, serve } from '../support/connections.js';
import { duplexPair } from '../support/duplexes.js';
import { failure, misuse } from '../support/expectations.js';
import { temporaryFolder } from '../support/folders.js';

const { ca, issue } = await createAuthority();
const [first, second, caller] = await Promise.all(['first', 'second', 'caller'].map((name) => issue(name)));

async function serverName(port: number, options?: SecureConnectOptions) {
  const client = secureConnect(port, HOST, { ca, ...options });
  onTestFinished(() => client.destroy());
  await client.ready();
  return client.peer.certificate?.subject.CN;
}

test.each(
  Object.entries({
    secureContext: createSecureContext(),
    pskCallback: () => null,
    SNICallback: () => {},
    servername: 'example.test',
    checkServerIdentity: () => undefined,
    ALPNProtocols: ['sockety'],
    minVersion: 'TLSv1.3',
    rejectUnauthorized: false,
    requestCert: true,
    pfx: Buffer.alloc(1),
    ca,
    ...first,
  }),
)('%s is refused wherever there would be no TLS', async (name, value) => {
  const options = { [name]: value };
  expect(() => connect(1, HOST, options)).toThrow(misuse(name));
  expect(() => connect({ socket: duplexPair()[0], ...options })).toThrow(misuse(name));
  expect(() => connectInMemory(createServer(), options)).toThrow(misuse(name));
  expect(() => createServer(options)).toThrow(misuse(name));
  await expect(createServer().listen({ port: 0, host: HOST, ...options })).rejects.toEqual(misuse(name));
});

test.each<[string, object]>([
  ['requestCert with no ca', { requestCert: true }],
  ['requestCert with an empty ca', { requestCert: true, ca: '' }],
  ['requestCert with an empty list as ca', { requestCert: true, ca: [] }],
  ['requestCert with a path as ca', { requestCert: true, ca: 'ca.pem' }],
  ['requestCert with no ca, left to authenticate', { requestCert: true, rejectUnauthorized: false }],
  ['rejectUnauthorized with no requestCert', { rejectUnauthorized: true, ca }],
])('%s is misuse', (_name, options) => {
  expect(() => createSecureServer({ ...first, ...options })).toThrow(misuse());
});

function pfxOf({ key, cert }: typeof first) {
  const path = join(temporaryFolder(), 'pair.pem');
  writeFileSync(path, `${key}\n${cert}`);
  return execFileSync('openssl', ['pkcs12', '-export', '-in', path, '-passout', 'pass:']);
}

const hasOpenssl = spawnSync('openssl', ['version']).status === 0;

test.runIf(hasOpenssl)('setSecureContext replaces a pfx with a key and cert, and back', async () => {
  const { server, port } = await serve(undefined, {}, createSecureServer({ pfx: pfxOf(first) }));
  expect(await serverName(port)).toBe('first');
  server.setSecureContext(second);
  expect(await serverName(port)).toBe('second');
  server.setSecureContext({ pfx: pfxOf(first) });
  expect(await serverName(port)).toBe('first');
});

test('a new certificate keeps the check of clients, and a bad one changes nothing', async () => {
  const secure = createSecureServer({ ...first, ca, requestCert: true }, new MessageHandler());
  const { server, port } = await serve(undefined, {}, secure);
  server.setSecureContext(second);
  expect(() => server.setSecureContext({ key: first.key })).toThrow(/mismatch/);
  for (const wrong of [{}, { ca: [] }, { ...first, requestCert: false }])
    expect(() => server.setSecureContext(wrong)).toThrow(misuse());
  expect(await serverName(port, caller)).toBe('second');
  await expect(serverName(port)).rejects.toEqual(failure('CONNECTION_FAILED', 'client certificate'));
});

test.runIf(process.platform === 'linux')('a mode is misuse where no file would carry it', async () => {
  const path = `\0sockety-${randomUUID()}`;
  await expect(createServer().listen({ path, mode: 0o600 })).rejects.toEqual(misuse('abstract'));
  await expect(createServer({ mode: 0o600 }).listen(path)).rejects.toEqual(misuse('abstract'));
  await expect(createServer().listen({ port: 0, host: HOST, mode: 0o600 })).rejects.toEqual(misuse('port'));
});
