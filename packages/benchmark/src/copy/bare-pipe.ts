// The least that moves a file between two processes: `receive <file> <buffer size>`, `send <address> <file> <buffer size>`.
import { createReadStream, createWriteStream } from 'node:fs';
import net from 'node:net';

const HOST = '127.0.0.1';
const [role, ...args] = process.argv.slice(2);
const highWaterMark = Number(args.pop());

if (role === 'send') {
  const socket = net.connect(Number(new URL(args[0]).port), HOST).resume();
  createReadStream(args[1], { highWaterMark }).pipe(socket);
} else {
  // The socket stays open until the file is closed, so that the sender exits when a `sockety send` would.
  const server = net.createServer({ allowHalfOpen: true }, (socket) => {
    socket.pipe(createWriteStream(args[0], { highWaterMark })).on('close', () => socket.end());
    server.close();
  });
  server.listen(0, HOST, () =>
    console.error(`Listening on tcp://${HOST}:${(server.address() as net.AddressInfo).port}`),
  );
}
