// Tries the built package over TCP, TLS and memory under whichever runtime runs it: node, bun, or deno run -A.
import assert from 'node:assert/strict';
import { Buffer } from 'node:buffer';
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { generate } from 'selfsigned';
import {
  connect,
  connectInMemory,
  createClient,
  createSecureServer,
  createServer,
  Draft,
  defineService,
  FileTransfer,
  MessageHandler,
  Method,
  RemoteError,
  secureConnect,
} from 'sockety';

const HOST = '127.0.0.1';
const Numbers = defineService('numbers', { double: Method.duplex() });
const authenticate = ({ credentials }) => credentials === 'secret';

const handler = new MessageHandler()
  .rpc('echo', (input) => input)
  .rpc('fail', () => Promise.reject(new RemoteError('GONE', 'It is gone', { since: 3 })))
  .rpc(
    'outlast',
    (_input, { draining }) =>
      new Promise((resolve) => {
        draining.addEventListener('abort', () => resolve(sleep(50, 'finished')));
      }),
  )
  .action('measure', async (message) => {
    let size = 0;
    for await (const chunk of message.files()[0]) size += chunk.length;
    message.respond({ data: String(size) });
  })
  .service(Numbers, {
    async *double(rows) {
      for await (const { n } of rows) yield { n: 2 * n };
    },
  });

async function check(name, server, dial) {
  const client = dial({ credentials: 'secret' });
  const value = { text: 'é😀', when: new Date(5), tags: new Set([1n]), map: new Map([[1, 2]]) };
  assert.deepEqual(await client.call('echo', value), value);
  const large = randomBytes(5_000_000);
  assert.ok(large.equals(await client.call('echo', large)));
  await assert.rejects(client.call('fail'), { code: 'GONE', details: { since: 3 } });
  await assert.rejects(dial({ credentials: 'wrong' }).ready(), { code: 'UNAUTHORIZED' });

  let sum = 0;
  for await (const { n } of createClient(Numbers, client).double(Array(10_000).fill({ n: 1 }))) sum += n;
  assert.equal(sum, 20_000);
  const upload = Draft.for('measure').files([FileTransfer.buffer(Buffer.alloc(3_000_000), 'zeros')]);
  assert.equal(await (await client.send(upload()).response()).json(), 3_000_000);

  // A graceful close, from either end, lets a call under way finish.
  const other = dial({ credentials: 'secret' });
  for (const [caller, closer] of [
    [other, other],
    [client, server],
  ]) {
    const closed = new Promise((resolve) => caller.once('close', resolve));
    const call = caller.call('outlast');
    await caller.call('echo');
    await closer.close();
    assert.deepEqual([await call, await closed], ['finished', undefined]);
  }
  console.log(`${name} ok`);
}

const plain = createServer({ authenticate }, handler);
await plain.listen(0, HOST);
await check('tcp', plain, (options) => connect(plain.address().port, HOST, options));

const extensions = [{ name: 'subjectAltName', altNames: [{ type: 7, ip: HOST }] }];
const { private: key, cert } = await generate([{ name: 'commonName', value: HOST }], {
  keyType: 'ec',
  algorithm: 'sha256',
  extensions,
});
const secure = createSecureServer({ key, cert, authenticate }, handler);
await secure.listen(0, HOST);
await assert.rejects(secureConnect(secure.address().port, HOST).ready(), { code: 'CONNECTION_FAILED' });
await check('tls', secure, (options) => secureConnect(secure.address().port, HOST, { ca: cert, ...options }));

const unbound = createServer({ authenticate }, handler);
await check('memory', unbound, (options) => connectInMemory(unbound, options));
