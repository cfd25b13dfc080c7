import { once } from 'node:events';
import net, { type Socket } from 'node:net';
import tls from 'node:tls';
import { defineDriver, type Endpoint, type Source } from '../driver.js';
import { ignore, listen } from '../network.js';
import { sum } from '../workload.js';

// A transfer is its size in four bytes, then the bytes. The server answers with the count, in four bytes too.
const SIZE_BYTES = 4;

function encodeSize(size: number): Buffer {
  const bytes = Buffer.allocUnsafe(SIZE_BYTES);
  bytes.writeUInt32BE(size);
  return bytes;
}

function countTransfers(socket: Socket): void {
  let head = Buffer.alloc(0);
  let received = 0;
  socket.setNoDelay(true).on('error', ignore);
  socket.on('data', (chunk: Buffer) => {
    if (head.length < SIZE_BYTES) head = Buffer.concat([head, chunk.subarray(0, SIZE_BYTES - head.length)]);
    received += chunk.length;
    if (head.length < SIZE_BYTES || received - SIZE_BYTES < head.readUInt32BE()) return;
    socket.write(encodeSize(received - SIZE_BYTES));
    head = Buffer.alloc(0);
    received = 0;
  });
}

/** Transfers that overlap each get a socket, and sockets are used again. */
interface Pipes {
  endpoint: Endpoint;
  idle: Socket[];
}

function dial({ address, tls: secure }: Endpoint): Socket {
  const socket = secure ? tls.connect({ ...address, ...secure }) : net.connect(address as net.NetConnectOpts);
  return socket.setNoDelay(true);
}

async function send({ endpoint, idle }: Pipes, sources: Source[]): Promise<number> {
  const socket = idle.pop() ?? dial(endpoint);
  const write = async (): Promise<void> => {
    socket.write(encodeSize(sum(sources.map((source) => source.size))));
    for (const source of sources) await source.writeTo(socket);
  };
  const [[answer]] = await Promise.all([once(socket, 'data'), write()]);
  idle.push(socket);
  return (answer as Buffer).readUInt32BE();
}

export const driver = defineDriver<Pipes>({
  serve: ({ address, tls: secure }) =>
    listen(secure ? tls.createServer(secure, countTransfers) : net.createServer(countTransfers), address),
  connect: async (endpoint) => ({ endpoint, idle: [] }),
  operations: { stream: (pipes, source) => send(pipes, [source]), files: send },
});
