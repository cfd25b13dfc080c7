import express from 'express';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { answerOf, BYTES_TYPE, JSON_TYPE, start, statusOf, talk } from './support.js';

const ask = (port: number, target: string, headers = '', body = '') =>
  talk(port, `POST ${target} HTTP/1.1\r\nHost: a\r\nConnection: close\r\n${headers}\r\n${body}`).closed;

describe.each(['', '/api'])('behind a guard, mounted at "%s"', (prefix) => {
  async function guarded() {
    const deny = (_request, response) => response.sendStatus(403);
    const guards = ['/admin', '/$root', '/caf%C3%A9'].map((path) => prefix + path);
    const started = await start({}, (gateway) => express().use(guards, deny).use(`${prefix}/`, gateway));
    const ran: string[] = [];
    for (const area of ['admin', '$root', 'café']) started.handler.rpc(`${area}/wipe`, () => void ran.push(area));
    return { ...started, ran };
  }

  test('no other spelling of a path reaches its action', async () => {
    const { port, ran } = await guarded();
    const paths = [
      ...['/admin/wipe', '/admin%2Fwipe', '/admin%2fwipe', '/%61dmin/wipe', '/ADMIN/wipe', '/admin%252Fwipe'],
      ...['//admin/wipe', '/./admin/wipe', '/x/../admin/wipe', '/x/%2e%2e/admin/wipe', '/admin/wipe#x'],
    ];
    const targets = [
      ...paths.map((path) => prefix + path),
      ...['a', 'a;b', 'u@a'].map((host) => `http://${host}${prefix}/admin/wipe`),
    ];
    for (const target of targets) expect(statusOf(await ask(port, target)), target).toBeGreaterThanOrEqual(400);

    const spellings = (character: string) => {
      const escaped = Buffer.from(character).toString('hex').replace(/../g, '%$&');
      const others = character === '/' ? ['//', '/./', '\\'] : [character.toUpperCase()];
      return fc.oneof(
        { weight: 6, arbitrary: fc.constant(character) },
        { weight: 1, arbitrary: fc.constantFrom(escaped, escaped.toUpperCase(), ...others) },
      );
    };
    const spelt = fc
      .constantFrom('admin', '$root', 'café')
      .chain((area) => fc.tuple(...[...`${area}/wipe`].map(spellings)));
    const isRefused = async (pieces: string[]) => statusOf(await ask(port, `${prefix}/${pieces.join('')}`)) >= 300;
    await fc.assert(fc.asyncProperty(spelt, isRefused), { seed: 1, numRuns: 100 });
    expect(ran).toEqual([]);
  });

  test('a sign that clients escape in different ways is redirected, past the guard again', async () => {
    const { url } = await guarded();
    const post = (path: string) => fetch(`${url}${prefix}/${path}`, { method: 'POST' });
    for (const name of ['a@b.c', 'a b?#%', '[1]', 'José'])
      expect(await answerOf(await post(`users/${encodeURIComponent(name)}`))).toEqual([200, name]);
    expect((await post('%24root/wipe')).status).toBe(403);
  });
});

test('a target in absolute form is read as its path', async () => {
  const { port } = await start();
  for (const origin of ['http://example.com', 'HTTPS://[::1]:8080'])
    expect((await ask(port, `${origin}/users/ada?x=/y`)).text).toMatch(/^HTTP\/1.1 200.*"ada"$/s);
  expect(statusOf(await ask(port, '*'))).toBe(400);
});

test("a 401 has a challenge, which is the middleware's if it set one", async () => {
  const { send } = await start({}, (gateway) => (request, response) => {
    if (request.url?.endsWith('basic')) response.setHeader('www-authenticate', 'Basic realm="shop"');
    gateway(request, response);
  });
  const answers = [await send('code', '3'), await send('throw', '"UNAUTHORIZED"'), await send('code?basic', '3')];
  expect(answers.map(({ status, headers }) => `${status} ${headers.get('www-authenticate')}`)).toEqual([
    '401 Bearer realm="sockety"',
    '401 Bearer realm="sockety"',
    '401 Basic realm="shop"',
  ]);
});

test('Accept is read by its weights, and else the reply is of the same kind as the request', async () => {
  const { send } = await start();
  const [json, bytes] = [JSON_TYPE, BYTES_TYPE].map((headers) => headers['content-type']);
  const cases = [
    [`${json}, text/plain, */*`, json, json],
    [`${bytes};q=0, ${json}`, json, json],
    [`${bytes}; Q=0.000`, json, json],
    [`${json};q=0, */*`, bytes, bytes],
    [`${json};q=0.5, ${bytes};q=0.6`, bytes, bytes],
    [`*/*, ${bytes.toUpperCase()}`, bytes, bytes],
    [`${bytes}, ${json}`, bytes, bytes],
    ['text/html, application/*;q=0.8', json, bytes],
  ];
  for (const [accept, ...types] of cases) {
    const answers = [
      await send('hash', '1', { ...JSON_TYPE, accept }),
      await send('hash', '1', { ...BYTES_TYPE, accept }),
    ];
    expect(
      answers.map(({ headers }) => headers.get('content-type')),
      accept,
    ).toEqual(types);
  }
});

test('a coding is refused, rather than passed on as content', async () => {
  const { port } = await start();
  const chunked = (headers: string) =>
    ask(port, '/mirror', `Content-Type: image/png\r\n${headers}`, '1\r\nx\r\n0\r\n\r\n');
  expect(statusOf(await chunked('Transfer-Encoding: gzip, chunked\r\n'))).toBe(501);
  expect((await chunked('Transfer-Encoding: chunked\r\nContent-Encoding: br\r\n')).text).toMatch(
    / 415 .*accept-encoding: identity/s,
  );
  expect(statusOf(await chunked('Transfer-Encoding: Chunked\r\nContent-Encoding: Identity\r\n'))).toBe(200);
});
