import { createHash } from 'node:crypto';
import type { AddressInfo } from 'node:net';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createServer, FastReply, MessageHandler } from 'sockety';

async function* shout(chunks: AsyncIterable<Buffer>): AsyncIterable<string> {
  for await (const chunk of chunks) yield chunk.toString().toUpperCase();
}

async function checksum(file: Readable): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of file) hash.update(chunk);
  return hash.digest('hex');
}

const handler = new MessageHandler()
  .rpc('greet', (name: string) => `Hello, ${name}, from process ${process.pid}`)
  .rpc('add', ([a, b]: [number, number]) => a + b)
  .action('shout', (message) =>
    message.stream ? pipeline(message.stream, shout, message.respond({}, true).stream) : FastReply.BadRequest,
  )
  .action('checksum', async (message) => {
    const [file] = message.files();
    message.respond({ data: await checksum(file) });
  });

const server = createServer(handler);
await server.listen(0, '127.0.0.1');
process.send?.((server.address() as AddressInfo).port);
process.once('disconnect', () => server.close());
