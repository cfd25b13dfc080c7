import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import net from 'node:net';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import {
  connect,
  createSecureServer,
  Draft,
  FastReply,
  FileTransfer,
  type Message,
  MessageHandler,
  RemoteError,
  type Response,
  secureConnect,
  Uuid,
} from 'sockety';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createAuthority } from '../support/certificates.js';
import { dial, HOST, pair, portOf, serve } from '../support/connections.js';
import { failure, outcomeOf } from '../support/expectations.js';
import { temporaryFolder } from '../support/folders.js';
import { eventually } from '../support/items.js';
import { rawClient, until, withRawClient } from '../support/raw-peer.js';
import { EXTENDED_OPENING, extension, head, hex } from '../support/wire.js';

const upload = Draft.for('upload').files([FileTransfer.buffer('new', 'taken')]);

function occupiedFolder() {
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'taken'), 'old');
  return folder;
}

const brokenFile = () =>
  FileTransfer.stream(
    new Readable({
      read() {
        this.destroy(new Error('bad sector'));
      },
    }),
    10,
    'a',
  );
const shortFile = () => FileTransfer.stream(Readable.from([Buffer.from('abc')]), 10, 'a');

test.each<[string, string, (message: Message) => unknown]>([
  ['saveTo onto a file', 'FILE_EXISTS', (message) => message.files()[0].saveTo(occupiedFolder())],
  [
    'saveTo into what is no folder',
    'SAVE_FAILED',
    (message) => message.files()[0].saveTo(join(occupiedFolder(), 'taken')),
  ],
  ['saveTo with no folder', 'MISUSE', (message) => message.files()[0].saveTo(undefined as never)],
  ['respond with a file that fails', 'SOURCE_FAILED', (message) => message.respond({ files: [brokenFile()] })],
  ['respond with a payload that ends early', 'SOURCE_FAILED', (message) => message.respond({ data: shortFile() })],
  [
    'respond with more files than the caller takes',
    'LIMIT_EXCEEDED',
    (message) => message.respond({ files: [shortFile(), shortFile()] }),
  ],
])('an unawaited %s is reported once, and its caller is not left waiting', async (_name, code, start) => {
  const { client, errors } = await pair((message) => void start(message), { client: { maxFiles: 1 } });
  const outcome = await outcomeOf(async () => {
    const reply = await client.send(upload()).response();
    return typeof reply === 'number' ? reply : (reply.files()[0] ?? reply.data).toArray();
  });
  expect(outcome).toEqual(code.includes('SOURCE') || code.includes('LIMIT') ? failure(code) : FastReply.InternalError);
  await eventually(() => expect(errors).toEqual([failure(code)]));
});

test('a failure that the handler deals with is not reported too', async () => {
  const { client, errors } = await pair(async (message) => {
    await message
      .files()[0]
      .saveTo(occupiedFolder())
      .catch(() => {});
    await message
      .respond({ files: [brokenFile()] })
      .sent()
      .catch(() => {});
  });
  await client.send(upload()).response();
  await client.close();
  expect(errors).toEqual([]);
});

test("a caller's own unawaited saveTo is reported on its connection", async () => {
  const { client } = await pair((message) => message.respond({ files: [FileTransfer.buffer('new', 'taken')] }));
  const reported = once(client, 'error');
  ((await client.send(Draft.for('download')()).response()) as Response).files()[0].saveTo(occupiedFolder());
  expect(await reported).toEqual([failure('FILE_EXISTS')]);
});

test.each([
  ['PROXY TCP4 127.0.0.1 127.0.0.1 1 2\r\n', 'PROXY'],
  ['\r\n\r\n\0\r\nQUIT\n\x21\x11\0\0', 'PROXY'],
  ['POST / HTTP/1.1\r\n\r\n', 'HTTP'],
])('a client that begins with %j is named for what it is', async (opening, name) => {
  const { server, port } = await serve();
  rawClient(port, { opening: Buffer.from(opening, 'latin1') });
  expect(await once(server, 'clientError')).toEqual([failure('PROTOCOL_ERROR', name)]);
});

test('a failure to connect names its likely cause', async () => {
  const { ca, issue } = await createAuthority();
  const secure = await serve(undefined, {}, createSecureServer(await issue()));
  const plain = await serve();
  // What a server that is out of descriptors does.
  const full = net.createServer((socket) => socket.destroy()).listen(0, HOST);
  onTestFinished(() => void full.close());
  await once(full, 'listening');
  await expect(dial(portOf(full)).ready()).rejects.toEqual(failure('CONNECTION_FAILED', 'out of file descriptors'));
  await expect(dial(secure.port).ready()).rejects.toThrow(/TLS/);
  await expect(secureConnect(plain.port, HOST, { ca }).ready()).rejects.toThrow(/not speak TLS/);
  await expect(secureConnect(secure.port, HOST).ready()).rejects.toThrow(/as ca/);
});

test('a timeout names the action, the peer and the limit', async () => {
  const handler = new MessageHandler().rpc('slow', () => new Promise(() => {}));
  const { client, port } = await pair(handler, { client: { replyTimeout: 30 } });
  await expect(client.call('slow')).rejects.toThrow(
    `"slow" at ${HOST}:${port} did not finish within replyTimeout, 30 ms`,
  );
  await expect(client.call('slow', null, { timeout: 20 })).rejects.toThrow(
    `"slow" at ${HOST}:${port} did not finish within its timeout, 20 ms`,
  );
});

test('a name whose every address was slow to answer gets a second, more patient round', async () => {
  const { port } = await serve();
  const timedOut = Object.assign(new Error('connect ETIMEDOUT'), { code: 'ETIMEDOUT' });
  // Loopback loses no SYN, so the first round ends with the error that Node gives for one.
  const lookup = vi
    .fn((_name, _options, answer) => answer(null, [{ address: HOST, family: 4 }]))
    .mockImplementationOnce((_name, _options, answer) => answer(new AggregateError([timedOut, timedOut])));
  const client = connect(port, 'two.test', { lookup });
  await client.ready();
  expect(lookup).toHaveBeenCalledTimes(2);
  await client.close();
});

test("an error's details pass to and from a peer in another language as standard MessagePack", async () => {
  const hello = hex('f0 15 01 30750000 a0860100 00000001 0000 02 00008000 00');
  const raw = { extended: true, opening: Buffer.concat([EXTENDED_OPENING, hello]) };
  const handler = new MessageHandler().rpc('test', () =>
    Promise.reject(new RemoteError('A', '', [new Set([1]), undefined])),
  );
  const { peer, connection } = await withRawClient(handler, raw);
  peer.send(head());
  const [fields] = await until(() => peer.extensionsOf('failure').length > 0 && peer.extensionsOf('failure'));
  expect(fields.subarray(-6)).toEqual(hex('0400 92 9101 c0'));

  // Its reader knows no marks.
  peer.socket.removeAllListeners('data').resume();
  const id = Uuid.random();
  const reply = connection.send(Draft.for('ask')(), { id }).responses().next();
  peer.send(extension('failure', hex(`${id} 01 00 0100 41 0000 0900 d3 ffffff0000000000`)));
  await expect(reply).rejects.toMatchObject({ code: 'A', details: -(2 ** 40) });
});
