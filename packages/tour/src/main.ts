import { equal } from 'node:assert/strict';
import { fork } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { type Connection, connect, Draft, FileTransfer, type Request, type Response } from 'sockety';

const FILE_MIB = 32;
const MEASURED_SECONDS = 3;
const CALLS_IN_FLIGHT = 256;

async function responseTo(request: Request): Promise<Response> {
  const reply = await request.response();
  if (typeof reply === 'number') throw new Error(`The server answered with the code ${reply}`);
  return reply;
}

async function request(client: Connection): Promise<string> {
  return client.call<string>('greet', `process ${process.pid}`);
}

async function stream(client: Connection): Promise<string> {
  const sending = client.send(Draft.for('shout').stream()());
  sending.stream.write('written in pieces, ');
  sending.stream.end('read as they come');
  const { stream: shouted } = await responseTo(sending);
  if (shouted === null) throw new Error('The response has no stream');
  return text(shouted);
}

async function file(client: Connection): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'sockety-tour-'));
  try {
    const bytes = randomBytes(FILE_MIB * 1024 * 1024);
    await writeFile(join(folder, 'sample.bin'), bytes);
    const files = [await FileTransfer.fs(join(folder, 'sample.bin'))];
    const response = await responseTo(client.send(Draft.for('checksum').files(files)()));
    const received = await text(response.data);
    equal(received, createHash('sha256').update(bytes).digest('hex'));
    return `${FILE_MIB} MiB from disk, SHA-256 ${received.slice(0, 16)}… at both ends`;
  } finally {
    await rm(folder, { recursive: true });
  }
}

async function speed(client: Connection): Promise<string> {
  let calls = 0;
  let running = true;
  const lane = async (): Promise<void> => {
    while (running) {
      const n = calls++;
      equal(await client.call('add', [n, 1]), n + 1);
    }
  };
  const began = performance.now();
  setTimeout(() => {
    running = false;
  }, MEASURED_SECONDS * 1000);
  await Promise.all(Array.from({ length: CALLS_IN_FLIGHT }, lane));
  const rate = Math.round((calls * 1000) / (performance.now() - began));
  return `${rate.toLocaleString('en-US')} checked calls a second, ${CALLS_IN_FLIGHT} at a time on one connection`;
}

const server = fork(new URL('server.js', import.meta.url));
const [port] = await once(server, 'message');
const client = connect(port, '127.0.0.1');
for (const step of [request, stream, file, speed]) console.log(step.name.padEnd(8), await step(client));
await client.close();
server.disconnect();
