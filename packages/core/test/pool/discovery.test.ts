import { once } from 'node:events';
import { createSecureServer, createServer, type Message, MessageHandler, type Pool } from 'sockety';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createAuthority } from '../support/certificates.js';
import { HOST, portOf, serve } from '../support/connections.js';
import { deferred, eventually, never } from '../support/traffic.js';
import { allUp, lookupOf, next, pooled, tcp } from './support.js';

const [A, B, C] = ['127.0.6.1', '127.0.6.2', '127.0.6.3'];
const named = (name: string) => new MessageHandler().rpc('who', () => name);

/** Servers on one port of several addresses. Each answers `who` with its own. */
async function replicas(hosts: string[], create = (host: string) => createServer(named(host))) {
  let port = 0;
  const servers = hosts.map(create);
  for (const [i, server] of servers.entries()) {
    onTestFinished(() => server.destroy());
    await server.listen(port, hosts[i]);
    port = portOf(server);
  }
  return { port, servers, name: `replicas.test:${port}` };
}

const reaches = (pool: Pool, expected: string[]) =>
  eventually(async () => {
    const names = await Promise.all(Array.from({ length: 30 }, () => pool.call('who')));
    expect([...new Set(names)].sort()).toEqual(expected);
  });

describe('a name', () => {
  test('stands for all its records, in whatever order, and is followed as they change', async () => {
    const { name, port, servers } = await replicas([A, B, C]);
    let records = [A, B, A];
    const pool = pooled([name], { lookup: lookupOf(() => records.reverse()), resolveInterval: 5 });
    await reaches(pool, [A, B]);
    const down = next(pool, 'down');
    records = [B, C];
    expect(await down).toMatchObject({ address: `tcp://${A}:${port}`, retryIn: Infinity });
    await reaches(pool, [B, C]);
    await eventually(() => expect(servers.map(({ clients }) => clients.size)).toEqual([0, 1, 1]));
    expect(servers.map(({ stats }) => stats.accepted)).toEqual([1, 1, 1]);
  });

  test('is resolved again when a peer is lost', async () => {
    const { name, servers } = await replicas([A, B]);
    let records = [A];
    const pool = pooled([name], { lookup: lookupOf(() => records), resolveInterval: Infinity });
    await reaches(pool, [A]);
    records = [B];
    await servers[0].close();
    await reaches(pool, [B]);
  });

  test.each([
    ['fails', () => Promise.reject(new Error('SERVFAIL'))],
    ['is empty', () => []],
    ['gives nonsense', () => ['nonsense']],
    ['never ends', never],
  ])('keeps its last good list if a lookup %s', async (_, broken) => {
    const { name, servers } = await replicas([A, B]);
    const find = vi.fn(broken).mockReturnValueOnce([A, B] as never);
    const pool = pooled([name], { lookup: lookupOf(find), resolveInterval: 5, handshakeTimeout: 400 });
    await vi.waitUntil(() => find.mock.calls.length > 2, 20_000);
    await reaches(pool, [A, B]);
    expect(servers.map(({ clients }) => clients.size)).toEqual([1, 1]);
  });

  test('that is not known yet is reported, and tried until it is', async () => {
    const { name } = await replicas([A]);
    let find = (): Promise<string[]> => Promise.reject(new Error('ENOTFOUND'));
    const pool = pooled([name], { lookup: lookupOf(() => find()) });
    const [call, down] = [pool.call('who'), next(pool, 'down')];
    await expect(pool.ready()).rejects.toMatchObject({ code: 'CONNECTION_FAILED', message: /ENOTFOUND/ });
    expect((await down).address).toBe(name);
    find = async () => [A];
    expect(await call).toBe(A);
  });

  test('with a record of each family is one peer, on whichever it listens', async () => {
    const { name } = await replicas([A]);
    const pool = pooled([name], { lookup: lookupOf(() => ['::1', A]) });
    const downs = vi.fn();
    pool.on('down', downs);
    expect((await next(pool, 'up')).address).toBe(name);
    await reaches(pool, [A]);
    expect([pool.connections.length, downs.mock.calls]).toEqual([1, []]);
  });

  test('with many records of each family uses one family, and the other if that is unreachable', async () => {
    const { name, servers } = await replicas([A, B]);
    const both = pooled([name], { lookup: lookupOf(() => [A, B, `::ffff:${A}`, `::ffff:${B}`]) });
    await reaches(both, [A, B]);
    expect(servers.map(({ clients }) => clients.size)).toEqual([1, 1]);
    const records = ['127.0.6.8', '127.0.6.9', `::ffff:${A}`, `::ffff:${B}`];
    await reaches(pooled([name], { lookup: lookupOf(() => records) }), [A, B]);
  });

  test('is what TLS checks on each of its records', async () => {
    const { ca, issue } = await createAuthority();
    const keys = await issue();
    const { port, name } = await replicas([A, B], (host) => createSecureServer(keys, named(host)));
    const options = { ca, lookup: lookupOf(() => [A, B]) };
    await reaches(pooled([`localhost:${port}`], options), [A, B]);
    await expect(pooled([name], options).ready()).rejects.toThrow('altnames');
  });

  test('is still resolved for what was sent before close()', async () => {
    const { name } = await replicas([A]);
    const pool = pooled(() => [name], { lookup: lookupOf(() => [A]) });
    expect(await Promise.all([pool.call('who'), pool.close()])).toEqual([A, undefined]);
  });
});

describe('a function', () => {
  test('is asked again, and a peer that it drops finishes its call, however long', async () => {
    const held = deferred<Message>();
    const [old, fresh] = await Promise.all([serve(held.resolve), serve(named('fresh'))]);
    let addresses = [tcp(old.port)];
    const pool = pooled(async () => addresses, { resolveInterval: 5, closeTimeout: 0 });
    const call = pool.call('long');
    const message = await held.promise;
    addresses = [tcp(fresh.port)];
    await next(pool, 'up');
    await reaches(pool, ['fresh']);
    await message.accept();
    await call;
    await eventually(() => expect(old.server.stats).toMatchObject({ connections: 0, accepted: 1 }));
  });

  test.each([
    ['throws', () => JSON.parse('{'), 'JSON'],
    ['gives a bad address', () => ['nowhere'], 'not an address'],
    ['gives no list', () => undefined, 'not undefined'],
  ])('that %s is reported once, and the last good list is kept', async (_, broken, text) => {
    const find = vi.fn(broken).mockReturnValueOnce([tcp((await serve(named('a'))).port)]);
    const errors: Error[] = [];
    const pool = pooled(find, { resolveInterval: 5 }).on('error', (error) => errors.push(error));
    await vi.waitUntil(() => find.mock.calls.length > 3, 20_000);
    await reaches(pool, ['a']);
    expect(errors).toMatchObject([{ message: expect.stringContaining(text) }]);
  });

  test('may have no address at first', async () => {
    const addresses: string[] = [];
    const pool = pooled(() => addresses);
    await expect(pool.ready()).rejects.toThrow('found no address');
    addresses.push(tcp((await serve(named('a'))).port));
    await reaches(pool, ['a']);
  });

  test('cannot turn TLS off', async () => {
    const { port, server } = await serve();
    const [error] = await once(
      pooled(() => [tcp(port)], { minVersion: 'TLSv1.3' }),
      'error',
    );
    expect([error.message, server.stats.accepted]).toEqual([expect.stringContaining('tls://'), 0]);
  });
});

test('fake timers stop neither lookups nor reconnecting', async () => {
  const { name, servers } = await replicas([A, B]);
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const records = [A];
  const pool = pooled([name], { lookup: lookupOf(() => records), resolveInterval: 5, healthInterval: 5 });
  await allUp(pool, 1);
  records.push(B);
  await allUp(pool, 2);
  for (const client of servers[0].clients) client.destroy();
  await next(pool, 'up');
  await pool.close();
  expect(vi.getTimerCount()).toBe(0);
});

test('setSecureContext renews the certificate for new connections, and a bad one changes nothing', async () => {
  const { ca, issue } = await createAuthority();
  const [keys, first, second] = await Promise.all([issue(), issue('first'), issue('second')]);
  const handler = new MessageHandler().rpc('me', (_, { message }) => message.connection.peer.certificate?.subject.CN);
  const { port, server } = await serve(handler, {}, createSecureServer({ ...keys, ca, requestCert: true }));
  const pool = pooled([`tls://${HOST}:${port}`], { ca, ...first });
  await pool.ready();
  pool.setSecureContext(second);
  expect(() => pool.setSecureContext({ key: first.key })).toThrow('cannot be used');
  expect(() => pool.setSecureContext({ rejectUnauthorized: false } as never)).toThrow('cannot change');
  expect(() => pooled([port]).setSecureContext(second)).toThrow('TLS addresses');
  expect(await pool.call('me')).toBe('first');
  for (const client of server.clients) void client.close();
  await next(pool, 'up');
  expect(await pool.call('me')).toBe('second');
});
