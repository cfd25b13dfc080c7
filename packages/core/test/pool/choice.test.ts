import { setTimeout as sleep } from 'node:timers/promises';
import { createSecureServer, MessageHandler, type Pool } from 'sockety';
import { expect, test, vi } from 'vitest';
import { createAuthority } from '../support/certificates.js';
import { HOST, pair, serve } from '../support/connections.js';
import { codeOf, eventually, never } from '../support/traffic.js';
import { allUp, pooled, tcp } from './support.js';

const named = (name: string) => new MessageHandler().rpc('who', () => name);

async function answerers(pool: Pool) {
  const names = new Set();
  for (let i = 0; i < 6; i++) names.add(await pool.call('who'));
  return [...names].sort();
}

test('healthy peers are preferred, and unhealthy ones are used if there is no other', async () => {
  const [a, b] = [named('a'), named('b')];
  const pool = pooled([(await serve(a)).port, (await serve(b)).port], { healthInterval: 5 });
  for (const [first, second, expected] of [
    [false, true, ['b']],
    [false, false, ['a', 'b']],
    [true, false, ['a']],
  ] as const) {
    [a.healthy, b.healthy] = [first, second];
    await eventually(async () => expect(await answerers(pool)).toEqual(expected));
  }
});

test.each([
  ['accepts everything', (message) => message.accept()],
  ['refuses it', (message) => message.reject()],
  ['never answers', () => {}],
])('a peer that %s counts as healthy, and holds up no close', async (_name, onPoll) => {
  const mute = named('mute');
  const { port } = await serve((message) => (message.action === 'who' ? mute(message) : onPoll(message)));
  const pool = pooled([port, (await serve(named('well'))).port], { healthInterval: 5, closeTimeout: Infinity });
  await allUp(pool, 2);
  await sleep(30);
  expect(await answerers(pool)).toEqual(['mute', 'well']);
  const { connections } = pool;
  await pool.close();
  expect(connections.map((connection) => connection.pendingRequests)).toEqual([0, 0]);
});

test('by default, a peer gets no message that was not sent', async () => {
  const { port, server } = await serve(named('a'));
  await pooled([port]).call('who');
  expect(server.stats.messagesReceived).toBe(1);
});

test('with TLS options, a plain address is TLS and a tcp address is not', async () => {
  const { ca, issue } = await createAuthority();
  const secure = await serve(named('tls'), {}, createSecureServer(await issue()));
  const pool = pooled([`${HOST}:${secure.port}`, tcp((await serve(named('tcp'))).port)], { ca });
  await allUp(pool, 2);
  expect(await answerers(pool)).toEqual(['tcp', 'tls']);
});

test('fixed credentials that every peer refuses fail a message at once, until they are taken', async () => {
  let valid = 'new';
  const { port } = await serve(named('a'), { authenticate: ({ credentials }) => credentials === valid });
  const pool = pooled([port], { credentials: 'old', replyTimeout: Infinity });
  for (let i = 0; i < 2; i++) expect(await codeOf(pool.call('who'))).toBe('UNAUTHORIZED');
  valid = 'old';
  await allUp(pool, 1);
  expect(await pool.call('who')).toBe('a');
});

test("a handler that fails with a nested call's error is not run again", async () => {
  const { client: closed } = await pair(never);
  await closed.close();
  const listener = vi.fn((message) => closed.call('log').catch((error) => message.fail(error)));
  const pool = pooled([(await serve(listener)).port]);
  await expect(pool.call('charge')).rejects.toMatchObject({ code: 'CONNECTION_CLOSED', maybeHandled: true });
  expect(listener).toHaveBeenCalledOnce();
});
