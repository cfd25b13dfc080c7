import { execFile } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { PassThrough, Readable, type Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import express from 'express';
import { FileTransfer, jsonCodec, RemoteError } from 'sockety';
import { createGateway } from 'sockety/http';
import { describe, expect, test, vi } from 'vitest';
import { dial, HOST, serve } from '../support/connections.js';
import { eventually, untilSteady } from '../support/items.js';
import { answerOf, BYTES_TYPE, failure, JSON_TYPE, listen, rawPost, serveFeed, start } from './support.js';

function curl(args: string[], input: Buffer | string = '') {
  return new Promise<{ exit: unknown; stdout: string }>((resolve) => {
    const options = ['--silent', '--noproxy', '*', '--max-time', '20', ...args];
    execFile('curl', options, (error, stdout) => resolve({ exit: error?.code ?? 0, stdout })).stdin?.end(input);
  });
}

describe('JSON calls', () => {
  test('give no wrong result with status 200', async () => {
    const { post, send, handler } = await start();
    expect(await answerOf(await send('echo', '7', {}))).toEqual(failure(415, 'UNSUPPORTED', 'Content-Type'));
    expect(await answerOf(await send('echo', Buffer.from('7'), {}))).toEqual(failure(415, 'UNSUPPORTED'));
    expect(await answerOf(await send('echo', new Blob(['7']).stream(), BYTES_TYPE))).toEqual(
      failure(400, 'BAD_REQUEST'),
    );
    for (const body of ['{"id":9007199254740993}', '[1e999]', '["\\"",1000000000000000000000001]'])
      expect(await answerOf(await send('echo', body))).toEqual(failure(400, 'BAD_REQUEST', 'put it in quotes'));
    handler.rpc('odd', () => [new Float32Array([1.5]), new ArrayBuffer(2), Number.NaN, 7n]);
    expect(await post('odd')).toEqual([200, [[1.5], 'AAA=', 'NaN', 7]]);
  });

  test('return the value as JSON', async () => {
    const { post, send } = await start();
    for (const value of [{ a: [1, 'żółw', null] }, 0, '', false, null]) {
      expect(await post('echo?ignored=1', value)).toEqual([200, value]);
    }
    expect(await answerOf(await send('echo', undefined, {}))).toEqual([204, undefined]);
    expect(await answerOf(await send('echo', '\ufeff[1]\r\n'))).toEqual([200, [1]]);
    expect(await post('users/Jos%C3%A9')).toEqual([200, 'José']);
    const exotic = { big: '4611686018427387904', bytes: 'aGk=', set: [1], at: '1970-01-01T00:00:00.000Z' };
    expect(await post('exotic')).toEqual([200, exotic]);
  });

  test('pass long digits in a string or a fraction, and large measurements', async () => {
    const { send } = await start();
    const digits = '1'.repeat(30);
    const body = `["\\"${digits}", 0.${digits}, 6.02e23]`;
    expect(await answerOf(await send('echo', body))).toEqual([200, JSON.parse(body)]);
  });

  test('show a Map with none of its entries lost', async () => {
    const maps = [
      [
        ['a', 1],
        [2, new Map([['__proto__', 3]])],
      ],
      [
        [4, 'x'],
        ['4', 'y'],
      ],
      [[{ id: 1 }, Buffer.from('hi')]],
    ];
    const decode = () => maps.map((pairs) => new Map(pairs as never));
    const { send } = await start({ codec: { encode: jsonCodec.encode, decode } });
    expect(await (await send('metadata')).text()).toBe(
      '[{"2":{"__proto__":3},"a":1},[[4,"x"],["4","y"]],[[{"id":1},"aGk="]]]',
    );
  });

  test('reach an upstream that speaks another codec', async () => {
    const { post, handler } = await start({ codec: jsonCodec });
    handler.rpc('json', (input) => [input], { codec: jsonCodec });
    expect(await post('json', 'a')).toEqual([200, ['a']]);
  });

  test('map fast replies to statuses', async () => {
    const { post } = await start();
    const answers = await Promise.all([0, 1, 2, 3, 4, 5, 77].map((code) => post('code', code)));
    expect(answers.map(([status]) => status)).toEqual([204, 403, 501, 401, 400, 500, 200]);
    expect(answers[6][1]).toEqual({ fastReply: 77 });
  });

  test('pass on a RemoteError whole, and no other', async () => {
    const { post } = await start();
    const whole = { error: { code: 'NOT_FOUND', message: 'Why', details: { n: 1 } } };
    expect(await post('throw', 'NOT_FOUND')).toEqual([404, whole]);
    expect(await post('throw', 'OUT_OF_STOCK')).toEqual(failure(422, 'OUT_OF_STOCK'));
    expect(await post('shop/buy', { count: 'x' })).toEqual(failure(400, 'BAD_REQUEST', 'count'));
    const internal = await post('throw', '');
    expect(internal).toEqual(failure(500, 'INTERNAL_ERROR'));
    expect(JSON.stringify(internal)).not.toContain('secret');
  });

  test('survive a reply that is nested too deeply for JSON', async () => {
    const { post, handler } = await start();
    const nested = (depth: number) => JSON.parse('['.repeat(depth) + ']'.repeat(depth));
    handler.rpc('deep', (depth: number) => Promise.reject(new RemoteError('DEEP', 'Why', nested(depth))));
    for (let depth = 1000; depth < 9000; depth += 1000) expect((await post('deep', depth))[0]).toBeGreaterThan(400);
  });

  test('time out', async () => {
    expect(await (await start({ timeout: 50 })).post('hang')).toEqual(failure(504, 'TIMEOUT'));
  });
});

describe('what is refused', () => {
  test('actions that are not allowed', async () => {
    const { post, url } = await start({ allow: ['echo', 'users/*x*y', 'shop/*'] });
    expect([(await post('echo', 1))[0], (await post('users/axby'))[0]]).toEqual([200, 200]);
    for (const path of ['metadata', 'echo2', 'users/yx', 'shop', 'sockety/health', '']) {
      expect(await post(path)).toEqual(failure(404, 'NOT_FOUND'));
    }
    const response = await fetch(`${url}/echo`);
    expect([response.status, response.headers.get('allow')]).toEqual([405, 'POST']);
    expect(await post('%E0%A4')).toEqual(failure(400, 'BAD_REQUEST', 'percent-encoded'));
  });

  test('headers that are not listed', async () => {
    const { send } = await start({ headers: ['X-Tenant', 'x-absent', 'constructor'] });
    const response = await send('metadata', undefined, { 'x-tenant': 'a', cookie: 'b' });
    expect(await answerOf(response)).toEqual([200, { 'x-tenant': 'a' }]);
  });

  test('bad JSON, with the cause', async () => {
    const { send } = await start();
    expect(await answerOf(await send('echo', '{"a":'))).toEqual(failure(400, 'BAD_REQUEST', 'end of JSON input'));
    expect(await answerOf(await send('echo', Buffer.of(34, 255, 34)))).toEqual(failure(400, 'BAD_REQUEST', 'utf-8'));
    const deep = '['.repeat(100_000) + ']'.repeat(100_000);
    expect(await answerOf(await send('echo', deep))).toEqual(failure(400, 'BAD_REQUEST', 'cannot be passed on'));
    expect((await send('echo', '1', { ...JSON_TYPE, 'content-encoding': 'gzip' })).status).toBe(415);
  });

  test.each([
    ['JSON', JSON_TYPE],
    ['binary', BYTES_TYPE],
  ])('an oversized %s body, declared or chunked', async (_, headers) => {
    const { send } = await start({ maxBodySize: 1000, maxUploadSize: 1000 });
    const body = (size: number) => Buffer.from('1'.padEnd(size));
    for (const wrap of [body, (size: number) => Readable.from([body(size)])]) {
      expect(await answerOf(await send('hash', wrap(1001), headers))).toEqual(failure(413, 'LIMIT_EXCEEDED', '1000'));
      expect((await send('hash', wrap(3_000_000), headers)).status).toBe(413);
      expect((await send('hash', wrap(1000), headers)).status).toBe(200);
    }
  });

  test('bad options', () => {
    const upstream = { send() {} } as never;
    expect(() => createGateway(upstream, undefined as never)).toThrow('allow must be an array');
    expect(() => createGateway(upstream, { allow: [], maxBodySize: Number.NaN })).toThrow('maxBodySize');
    expect(() => createGateway('host:1' as never, { allow: [] })).toThrow('a connection or a pool');
    expect(() => Reflect.apply(createGateway, null, [upstream, { allow: [] }, {}])).toThrow('then its options');
  });
});

describe('bytes', () => {
  const data = randomBytes(6_000_000);
  const digest = createHash('sha256').update(data).digest('hex');

  test('stream to the upstream, with a length or chunked', async () => {
    const { send } = await start();
    for (const body of [data, Readable.from([data])]) {
      const response = await send('hash', body, { ...BYTES_TYPE, accept: 'application/json' });
      expect(await answerOf(response)).toEqual([200, digest]);
    }
    const small = data.subarray(0, 1_000_000);
    expect(Buffer.from(await (await send('mirror', small, BYTES_TYPE)).arrayBuffer()).equals(small)).toBe(true);
    expect(await (await send('mirror', undefined, BYTES_TYPE)).text()).toBe('');
  });

  test('flow both ways before the request has ended', async () => {
    const request = http.request(`${(await start()).url}/mirror`, { method: 'POST', headers: BYTES_TYPE });
    request.write('first');
    const [response] = await once(request, 'response');
    expect(String(await once(response, 'data'))).toBe('first');
    request.end('last');
    expect(await text(response)).toBe('last');
  });

  test('get their status when the upstream refuses them in mid-upload', async () => {
    const { send, post } = await start();
    expect((await send('mirror', data, BYTES_TYPE)).status).toBe(413);
    expect((await send('unknown', Readable.from([data]), BYTES_TYPE)).status).toBe(501);
    expect(await post('echo', 1)).toEqual([200, 1]);
  });

  test('come back as a file, or as a payload on request', async () => {
    const { send, post, handler } = await start();
    handler.action('text', (message) => void message.respond({ data: 'plain text' }));
    expect(await (await send('files', '["a"]')).text()).toBe('content');
    expect(await post('files', ['a', 'b'])).toEqual(failure(502, 'UNSUPPORTED', 'several files'));
    expect(await post('text')).toEqual(failure(502, 'BAD_PAYLOAD', 'Accept: application/octet-stream'));
    expect(await (await send('text', undefined, { accept: 'application/octet-stream' })).text()).toBe('plain text');
  });

  test('keep the payload that is beside a file or stream', async () => {
    const { send, post, handler } = await start();
    handler.action('file', async (message) => {
      message.respond({ data: 'x'.repeat(await message.msgpack()), files: [FileTransfer.buffer('content', 'a')] });
    });
    handler.action('stream', (message) => void message.respond({ data: 'xxx' }, true).stream.end('content'));
    for (const response of [await send('file', '3'), await send('stream')])
      expect([response.headers.get('sockety-payload'), await response.text()]).toEqual([btoa('xxx'), 'content']);
    expect(await post('file', 2049)).toEqual(failure(502, 'UNSUPPORTED', '2048 bytes'));
  });

  test('never look complete when the upstream breaks off', async () => {
    const { send, handler } = await start();
    let breakOff = () => {};
    handler.action('broken', (message) => {
      const { stream } = message.respond({}, true);
      stream.write('begun');
      breakOff = () => stream.destroy(new Error('disk'));
    });
    const response = await send('broken');
    breakOff();
    await expect(response.text()).rejects.toThrow();
  });
});

describe('items', () => {
  test('come one a line, and an error before the first gets its status', async () => {
    const { send, post } = await start();
    const response = await send('shop/list', '{"count":2}');
    expect(response.headers.get('content-type')).toBe('application/x-ndjson');
    expect(await response.text()).toBe('{"i":0}\n{"i":1}\n');
    expect(await post('shop/list', { count: 0 })).toEqual([200, undefined]);
    expect(await post('shop/list', { count: 0, fail: true })).toEqual(failure(404, 'NOT_FOUND'));
  });

  test('that are slow to come have their headers first, and empty lines meanwhile', async () => {
    const { send, handler } = await start({ heartbeatInterval: 20 });
    const feed = new PassThrough({ objectMode: true });
    serveFeed(handler, feed);
    const response = await send('feed/watch');
    expect([response.status, response.headers.get('x-accel-buffering')]).toEqual([200, 'no']);
    let body = '';
    for await (const chunk of response.body) {
      body += Buffer.from(chunk);
      if (body.length > 2 && feed.writable) feed.end('news');
    }
    expect(body).toMatch(/^\n{3,}"news"\n+$/);
  });

  test("that are too large are the upstream's fault, not the client's", async () => {
    const onError = vi.fn();
    const { post } = await start({ maxItemSize: 9000, onError });
    expect(await post('shop/list', { count: 101 })).toEqual(failure(502, 'LIMIT_EXCEEDED', 'too large'));
    expect(onError.mock.calls).toMatchObject([[{ message: expect.stringContaining('maxItemSize') }]]);
  });

  test('wait for a client that does not read, and stop when it leaves', async () => {
    const { port, seen } = await start();
    const socket = net.connect(port, HOST).pause();
    socket.write(rawPost('shop/list', '{"count":1e9}'));
    expect(await untilSteady(() => seen.listed)).toBeLessThan(6000);
    socket.destroy();
    await eventually(() => expect(seen.signals[0].aborted).toBe(true));
  });
});

describe('an HTTP connection', () => {
  test('answers pipelined requests in order, failures among them', async () => {
    const socket = net.connect((await start({ maxBodySize: 10 })).port, HOST);
    const last = rawPost('slow', '1', 'Connection: close\r\n');
    socket.write(rawPost('slow', '60') + rawPost('echo', '{') + rawPost('echo', '1'.repeat(99)) + last);
    const answers = await text(socket);
    expect(answers.match(/(?<=HTTP\/1.1 )\d+/g)).toEqual(['200', '400', '413', '200']);
    expect(answers).toMatch(/\r\n\r\n60HTTP.*\r\n\r\n1$/s);
  });

  test('cancels all its calls when it closes, pipelined and half uploaded too', async () => {
    const onError = vi.fn();
    const { port, seen } = await start({ onError });
    const socket = net.connect(port, HOST);
    socket.write(
      `${rawPost('hang', '').repeat(3)}POST /cut HTTP/1.1\r\nHost: a\r\nContent-Type: image/png\r\nContent-Length: 99\r\n\r\nhalf`,
    );
    await eventually(() => expect(seen.signals).toHaveLength(4));
    socket.destroy();
    await eventually(() => expect(seen.signals.map(({ aborted }) => aborted)).toEqual([true, true, true, true]));
    expect(onError).not.toHaveBeenCalled();
  });
});

describe('the upstream', () => {
  test('shows in /healthz', async () => {
    const { url, handler, upstream } = await start({ allow: [] });
    const health = async () => answerOf(await fetch(`${url}/healthz`));
    await eventually(async () => expect(await health()).toEqual([200, { healthy: true }]));
    handler.healthy = false;
    expect(await health()).toEqual([503, { healthy: false }]);
    handler.healthy = true;
    upstream.server.destroy();
    expect(await health()).toEqual([503, { healthy: false }]);
  });

  test('gives 502 when lost in mid-call and 503 afterwards, and only onError learns more', async () => {
    const upstream = await serve(({ connection }) => connection.destroy());
    const onError = vi.fn();
    const { url } = await listen(createGateway(dial(upstream.port), { allow: ['*'], onError }));
    const call = async () => answerOf(await fetch(`${url}/any`, { method: 'POST' }));
    expect(await call()).toEqual([502, { error: { code: 'CONNECTION_CLOSED', message: 'The upstream failed' } }]);
    expect(await call()).toEqual(failure(503, 'UNAVAILABLE'));
    expect(onError.mock.calls).toMatchObject([[{ code: 'CONNECTION_CLOSED' }], [{ maybeHandled: false }]]);
  });
});

test.each([
  ['alone', []],
  ['behind body parsers', [express.json(), express.raw()]],
  ['behind a parser that keeps the bytes', [express.raw({ type: '*/*' })]],
])('it mounts in Express, %s', async (_, parsers) => {
  const { post, send } = await start({}, (gateway) => express().use('/api', ...parsers, gateway));
  expect(await post('api/shop/buy', { count: 2 })).toEqual([200, 4]);
  expect(await post('api/echo')).toEqual([204, undefined]);
  expect(await (await send('api/mirror', Buffer.from('bytes'), BYTES_TYPE)).text()).toBe('bytes');
});

test('a download that fails breaks off, even behind middleware whose write() never calls back', async () => {
  const { send, handler } = await start({}, (gateway) => (request, response) => {
    const write = response.write.bind(response);
    response.write = (chunk) => write(chunk);
    gateway(request, response);
  });
  let stream!: Writable;
  handler.action('download', (message) => {
    ({ stream } = message.respond({}, true));
    stream.write('start');
  });
  const response = await send('download');
  stream.destroy(new Error('The disk is gone'));
  await expect(response.text()).rejects.toThrow('terminated');
});

test('a stream of bytes that is quiet at first has its headers, and nothing added', async () => {
  const { send, handler } = await start({ heartbeatInterval: 20 });
  let stream!: Writable;
  handler.action('download', (message) => {
    ({ stream } = message.respond({}, true));
  });
  const response = await send('download');
  stream.end('late');
  expect(await response.text()).toBe('late');
});

test('an onError that throws harms nothing', async () => {
  const logged = vi.spyOn(console, 'error').mockImplementationOnce(() => {});
  const { post } = await start({ timeout: 20, onError: () => Promise.reject(new Error('Full disk')) });
  expect(await post('hang')).toEqual(failure(504, 'TIMEOUT'));
  expect(logged).toHaveBeenCalledWith(expect.stringContaining('onError'), new Error('Full disk'));
});

test.each([
  ['write maxUploadSize', { maxUploadsize: 1 }],
  ['such as jsonCodec', { codec: 'json' }],
  ['such as jsonCodec', { codec: { encode: jsonCodec.encode } }],
  ['no option "authenticate"', { authenticate: () => false }],
  ['onError must be a function', { onError: console }],
  ['timeout must be a positive number', { timeout: 0 }],
  ['maxUploads must be a positive number', { maxUploads: '5' }],
  ['maxBodySize must be a positive number', { maxBodySize: null }],
  ['drop the first slash', { allow: ['/orders/*'] }],
  ['the exact name of each header', { headers: ['x-a, x-b'] }],
  ['the exact name of each header', { headers: ['x-*'] }],
])('a slip in the options says: %s', async (advice, options) => {
  await expect(start(options as never)).rejects.toThrow(advice);
});

test('it works with curl', async ({ skip }) => {
  skip((await curl(['--version'])).exit !== 0, 'curl is not installed');
  const { url } = await start();
  const json = (path: string, body: string) => ['-H', 'content-type: application/json', '-d', body, `${url}/${path}`];
  const twice = await curl([...json('shop/buy', '{"count":2}'), `${url}/echo`, '-w', ' %{num_connects};']);
  expect(twice).toEqual({ exit: 0, stdout: '4 1;{"count":2} 0;' });
  expect((await curl(['-d', '{}', `${url}/echo`])).stdout).toContain('Set Content-Type to application/json');

  const data = randomBytes(3_000_000);
  const headers = ['-H', 'content-type: application/octet-stream', '-H', 'accept: application/json'];
  const upload = await curl(['-X', 'POST', '-T', '-', ...headers, `${url}/hash`], data);
  expect(JSON.parse(upload.stdout)).toBe(createHash('sha256').update(data).digest('hex'));

  const PARTIAL_BODY = 18;
  expect(await curl(json('shop/list', '{"count":1,"fail":true}'))).toEqual({
    exit: PARTIAL_BODY,
    stdout: '{"i":0}\n{"error":{"code":"NOT_FOUND","message":"No more"}}\n',
  });
});
