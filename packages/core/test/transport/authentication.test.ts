import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { type Authenticate, RemoteError } from 'sockety';
import { expect, test } from 'vitest';
import { dial, HOST, serve } from '../support/connections.js';
import { temporaryFolder } from '../support/folders.js';
import { startScript } from '../support/processes.js';
import { codeOf, deferred, drafts, failureOf, never } from '../support/traffic.js';

test('nothing passes in either direction before a token is accepted', async () => {
  const [asked, verdict, identities] = [deferred<unknown>(), deferred<string>(), [] as unknown[]];
  const { server, port } = await serve((message) => message.fastReply(identities.push(message.connection.identity)), {
    authenticate(request) {
      asked.resolve(request);
      return verdict.promise;
    },
  });
  const client = dial(port, { credentials: { token: 'é' } });
  const reply = client.send(drafts.empty()).response();
  expect(await asked.promise).toMatchObject({ credentials: { token: 'é' }, peer: { address: HOST } });
  await setTimeout(30);
  expect([await server.broadcast(drafts.empty()), identities, client.state]).toEqual([0, [], 'connecting']);
  verdict.resolve('billing');
  expect([await reply, identities, client.stats.messagesReceived]).toEqual([1, ['billing'], 0]);
});

test.each<[string, Authenticate, RegExp]>([
  ['a falsy result', () => undefined, /not accepted/],
  ['a throw', () => Promise.reject(new Error('secret')), /could not be checked$/],
  ['a RemoteError', () => Promise.reject(new RemoteError('EXPIRED', 'the token has expired')), /has expired/],
])('%s refuses, and the client is told why', async (_name, authenticate, why) => {
  const { server, port } = await serve(() => {}, { authenticate });
  const client = dial(port, { credentials: 'token' });
  const refusal = { code: 'UNAUTHORIZED', message: expect.stringMatching(why), maybeHandled: false };
  expect(await Promise.all([client.ready(), client.call('a')].map(failureOf))).toMatchObject([refusal, refusal]);
  expect(server.stats).toMatchObject({ accepted: 0, refused: 1, messagesReceived: 0 });
});

test('a check that never ends runs into handshakeTimeout', async () => {
  const { port } = await serve(undefined, { authenticate: never });
  expect(await codeOf(dial(port, { handshakeTimeout: 100 }).ready())).toBe('TIMEOUT');
});

const HIDE_KOFFI = `
  import Module from 'node:module';
  const { require: load } = Module.prototype;
  Module.prototype.require = function (name) { return load.call(this, name === 'koffi' ? './absent' : name); };`;

test.runIf(process.platform === 'linux').each([true, false])(
  "a Unix peer's uid, gid and pid come from the kernel, or the check refuses: koffi %s",
  async (koffi) => {
    const path = JSON.stringify(join(temporaryFolder(), 'a.sock'));
    const server = startScript(`${koffi ? '' : HIDE_KOFFI}
      const { createServer } = await import('sockety');
      await createServer({ authenticate: ({ peer }) => peer.uid !== -2 && [peer.uid, peer.gid, peer.pid] })
        .on('connection', ({ identity }) => console.log(identity.join()))
        .on('clientError', ({ cause }) => console.log(cause.message))
        .listen(${path});
      console.log('listening');`);
    await server.nextLine();
    const client = startScript(`
      import { connect } from 'sockety';
      console.log(await connect(${path}).ready().then(() => 'ready', (error) => error.code));`);
    expect(await client.nextLine()).toBe(koffi ? 'ready' : 'UNAUTHORIZED');
    const ids = [process.getuid?.(), process.getgid?.(), client.child.pid].join();
    expect(await server.nextLine()).toEqual(koffi ? ids : expect.stringContaining('koffi'));
  },
);
