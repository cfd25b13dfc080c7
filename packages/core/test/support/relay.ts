import { once } from 'node:events';
import net from 'node:net';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { HOST, portOf } from './connections.js';

/** A TCP proxy to a loopback port. It passes on `size` bytes at a time, `pause` milliseconds apart. */
export async function relay(target: number, { size = Number.POSITIVE_INFINITY, pause = 0 } = {}) {
  const sockets: net.Socket[] = [];
  let dropping = false;

  async function copy(from: net.Socket, to: net.Socket) {
    sockets.push(from.setNoDelay().on('error', () => {}));
    try {
      for await (const chunk of from.iterator({ destroyOnReturn: false })) {
        for (let at = 0; at < chunk.length && !dropping && !to.destroyed; at += size) {
          to.write(chunk.subarray(at, at + size));
          await (pause > 0 ? setTimeout(pause) : setImmediate());
        }
      }
      if (!dropping) to.end();
    } catch {
      if (!dropping) to.destroy();
    }
  }

  const server = net.createServer({ allowHalfOpen: true }, (near) => {
    const far = net.connect({ port: target, host: HOST, allowHalfOpen: true });
    void copy(near, far);
    void copy(far, near);
  });
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(server.listen(0, HOST), 'listening');
  return {
    port: portOf(server),
    /** From now on nothing passes, not even a close. */
    dropEverything() {
      dropping = true;
    },
  };
}
