import { finished } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';
import { Draft, FileTransfer } from 'sockety';
import { expect, test } from 'vitest';
import { dial, pair, serve } from '../support/connections.js';
import { temporaryFolder } from '../support/folders.js';
import { startScript } from '../support/processes.js';
import { relay } from '../support/relay.js';
import { closed, codeOf, drafts, inbox, KiB, MiB, noise, readAll, responseTo, stalling } from '../support/traffic.js';

/** A server in a process of its own. `listener` is the source of its message listener. */
async function serveElsewhere(listener: string, options = {}) {
  const program = startScript(`
    import { createWriteStream } from 'node:fs';
    import { PassThrough } from 'node:stream';
    import { createServer, Draft } from 'sockety';
    const server = createServer(${JSON.stringify(options)});
    server.on('connection', (connection) => connection.on('message', ${listener}));
    await server.listen(0, '127.0.0.1');
    console.log(server.address().port);`);
  return { ...program, port: Number(await program.nextLine()) };
}

test('the peer is killed with calls, uploads and streams under way: all fail, even if listeners throw', async () => {
  const { child, port } = await serveElsewhere(`(message) => {
    if (message.action === 'download') message.respond({}, true).stream.write('start');
  }`);
  const client = dial(port, { deadPeerTimeout: Infinity });
  const errors: Error[] = [];
  client.on('error', (error) => errors.push(error));
  client.on('close', () => {
    throw new Error('from a listener');
  });
  const source = stalling();
  const upload = client.send(drafts.files.data(noise(8 * MiB))({ files: [FileTransfer.stream(source, 100, 'a')] }));
  const streaming = client.send(drafts.stream());
  const call = client.call('wait');
  const download = await responseTo(client.send(Draft.for('download')()));
  const work = [call, upload.sent(), upload.response(), streaming.responses().next(), finished(streaming.stream)];
  const codes = Promise.all([...work, readAll(download.stream)].map(codeOf));

  const ended = closed(client);
  child.kill('SIGKILL');
  expect(await codes).toEqual(Array(6).fill('CONNECTION_CLOSED'));
  expect([(await ended)?.code, source.destroyed, client.pendingRequests]).toEqual(['CONNECTION_CLOSED', true, 0]);
  expect(errors).toMatchObject([{ code: 'CONNECTION_CLOSED' }, { message: 'from a listener' }]);
});

test('a careless server outlives a killed client: unawaited sends, awaited replies, pipes with no error listener', async () => {
  const folder = JSON.stringify(temporaryFolder());
  const server = await serveElsewhere(`async (message) => {
    if (message.action === 'alive') return message.accept();
    const large = Draft.for('large').data(Buffer.alloc(8 << 20))();
    connection.pass(large);
    server.broadcast(large);
    connection.call('unawaited');
    connection.send(large).sent();
    message.dataBuffer();
    message.files()[0].pipe(createWriteStream(${folder} + '/piped'));
    message.files()[1].saveTo(${folder});
    message.stream.pipe(new PassThrough()).pipe(message.respond({}, true).stream);
    connection.on('close', () => {
      message.accept();
      message.respond({}, true).stream.write('late');
      connection.pass(large);
      connection.ping();
      console.log('closed');
    });
    console.log('busy');
    await connection.send(Draft.for('awaited')()).response();
  }`);
  const client = startScript(`
    import { Readable } from 'node:stream';
    import { connect, Draft, FileTransfer } from 'sockety';
    const stalled = (name) => FileTransfer.stream(new Readable({ read() {} }), 10, name);
    const draft = Draft.for('a').data(stalled('data')).files([stalled('a'), stalled('b')]).stream();
    connect(${server.port}, '127.0.0.1').on('message', () => {}).send(draft()).stream.write('start');`);
  expect(await server.nextLine()).toBe('busy');
  client.child.kill('SIGKILL');
  expect(await server.nextLine()).toBe('closed');
  await setTimeout(100);
  expect(await dial(server.port).send(Draft.for('alive')()).response()).toBe(0);
  expect(server.output.stderr).toBe('');
});

test('a proxy silently drops all traffic: both ends give up', async () => {
  const options = { deadPeerTimeout: 600 };
  const { server, port } = await serve(() => {}, options);
  const proxy = await relay(port);
  const client = dial(proxy.port, options);
  await client.ping();
  const ends = [client, ...server.clients].map(closed);
  proxy.dropEverything();
  expect(await codeOf(client.call('a', noise(8 * MiB)))).toBe('CONNECTION_CLOSED');
  expect(await Promise.all(ends)).toMatchObject(Array(2).fill({ message: expect.stringMatching(/deadPeerTimeout/) }));
});

test('the connection stays through a throttled upload and a paused reader, over many heartbeats', async () => {
  const options = { deadPeerTimeout: 600 };
  const data = noise(300 * KiB);
  const { port } = await serve(async (message) => {
    const stream = message.stream?.pause() ?? null;
    if (stream !== null) await setTimeout(1500);
    message.respond({ data: await (stream === null ? message.dataBuffer() : readAll(stream)) });
  }, options);
  const throttled = dial((await relay(port, { size: 2 * KiB, pause: 6 })).port, options).send(drafts.data({ data }));
  // Only the server is impatient here, so this client must learn how often to beat.
  const paused = dial(port).send(drafts.stream());
  paused.stream.end(data);
  for (const request of [throttled, paused]) {
    expect((await (await responseTo(request)).dataBuffer()).equals(data)).toBe(true);
  }
});

const block = (milliseconds: number) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);

test('the connection stays when the event loop is blocked for twice the timeout', async () => {
  const options = { deadPeerTimeout: 600 };
  const { port } = await serveElsewhere('(message) => message.accept()');
  const [near, far] = [
    await pair((message) => message.accept(), { server: options, client: options }),
    dial(port, options),
  ];
  await far.ready();
  block(1200);
  await setTimeout(200);
  for (const client of [near.client, far]) expect(await client.send(drafts.empty()).response()).toBe(0);
});

test('a data listener that throws fails its own stream, not the connection', async () => {
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  const request = client.send(drafts.stream());
  const stream = (await next()).stream?.on('data', () => {
    throw new Error('from a listener');
  });
  await client.ping();
  request.stream.write('x');
  await expect(finished(stream as never)).rejects.toThrow('from a listener');
  expect(await client.ping()).toBeGreaterThan(0);
});
