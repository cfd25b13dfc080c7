import { once } from 'node:events';
import net from 'node:net';
import { pipeline } from 'node:stream';
import { onTestFinished } from 'vitest';
import { HOST, portOf } from './connections.js';

const OPENING_SIZE = 6;
const BASE_HEADER = Buffer.of(0xe3);

async function* withBaseHeader(chunks: AsyncIterable<Buffer>) {
  yield BASE_HEADER;
  let skipped = 0;
  for await (const chunk of chunks) {
    yield chunk.subarray(Math.max(OPENING_SIZE - skipped, 0));
    skipped += chunk.length;
  }
}

/** The port of a proxy to a loopback server, through which each end takes the other for a base peer. */
export async function baseLink(port: number) {
  const proxy = net.createServer((near) => {
    const far = net.connect(port, HOST);
    pipeline(near, withBaseHeader, far, () => {});
    pipeline(far, withBaseHeader, near, () => {});
  });
  onTestFinished(() => void proxy.close());
  await once(proxy.listen(0, HOST), 'listening');
  return portOf(proxy);
}
