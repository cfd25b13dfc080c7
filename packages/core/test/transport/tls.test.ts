import type { Readable } from 'node:stream';
import { createSecureServer, type SecureConnectOptions, type SecureServerOptions, secureConnect } from 'sockety';
import { expect, onTestFinished, test } from 'vitest';
import { createAuthority } from '../support/certificates.js';
import { dial, HOST, serve } from '../support/connections.js';
import { drafts, failureOf, readAll, responseTo } from '../support/traffic.js';

const [{ ca, issue }, stranger] = await Promise.all([createAuthority(), createAuthority('Other CA')]);
const keys = await issue();
const mutual = { ca, requestCert: true, minVersion: 'TLSv1.3' } as const;

const serveTls = (options?: SecureServerOptions) =>
  serve(
    (message) => (message.stream as Readable).pipe(message.respond({}, true).stream),
    undefined,
    createSecureServer({ ...keys, ...options }),
  );

function dialTls(port: number, options?: SecureConnectOptions) {
  const client = secureConnect(port, { host: HOST, ca, ...options });
  onTestFinished(() => client.destroy());
  return client;
}

test('SNI is sent for a host name, and not for an IP address', async () => {
  const names: string[] = [];
  const { port } = await serveTls({ SNICallback: (name, done) => done(null, void names.push(name)) });
  await dialTls(port).ready();
  await dialTls(port, { host: 'localhost' }).ready();
  expect(names).toEqual(['localhost']);
});

test.each([{ ca: stranger.ca }, { servername: 'other.test' }])('the certificate is verified: %#', async (options) => {
  const error = await failureOf(dialTls((await serveTls()).port, options).ready());
  expect(error).toMatchObject({ code: 'CONNECTION_FAILED', message: expect.stringMatching(/cert/) });
});

test('a plain client on a TLS port, or the reverse, is told the likely cause', async () => {
  expect((await failureOf(dial((await serveTls()).port).ready())).message).toMatch(/TLS.*secureConnect\(\)/);
  expect((await failureOf(dialTls((await serve()).port).ready())).message).toMatch(/not speak TLS/);
});

test.each(['missing', 'untrusted'])('a %s client certificate under TLS 1.3 never looks connected', async (kind) => {
  const { server, port } = await serveTls(mutual);
  const client = dialTls(port, kind === 'missing' ? {} : await stranger.issue());
  const error = await failureOf(client.ready());
  expect(error).toMatchObject({ code: 'CONNECTION_FAILED', message: expect.stringMatching(/client certificate/) });
  expect(server.stats.accepted).toBe(0);
});

test('authenticate sees a client certificate only if it was verified', async () => {
  const authenticate: SecureServerOptions['authenticate'] = ({ peer }) => peer.certificate?.subject.CN;
  const { server, port } = await serveTls({ ...mutual, rejectUnauthorized: false, authenticate });
  await dialTls(port, await issue('billing')).ready();
  expect((await failureOf(dialTls(port, await stranger.issue('admin')).ready())).code).toBe('UNAUTHORIZED');
  expect([...server.clients].map((client) => client.identity)).toEqual(['billing']);
});

test('the certificate is replaced on a running server: streams survive, new connections get the new one', async () => {
  const { server, port } = await serveTls(mutual);
  const request = dialTls(port, keys).send(drafts.stream());
  request.stream.write('before ');
  const response = await responseTo(request);
  server.setSecureContext(await issue('renewed'));
  const later = dialTls(port, keys);
  await later.ready();
  request.stream.end('after');
  expect([later.peer.certificate?.subject.CN, String(await readAll(response.stream))]).toEqual([
    'renewed',
    'before after',
  ]);
});
