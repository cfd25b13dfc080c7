import { connect, createServer, type Socket } from 'node:net';
import type { Endpoint } from '../driver.js';
import { ignore, listen, tcpAddress } from '../network.js';

export interface StallingProxy {
  endpoint: Endpoint;
  /** Stops reading what the server sends. What the clients send still passes. */
  stall(): void;
}

/** Makes stalled readers out of the clients of any library. */
export async function startStallingProxy(upstream: Endpoint): Promise<StallingProxy> {
  const origins: Socket[] = [];
  const server = createServer({ noDelay: true }, (client) => {
    const origin = connect({ ...tcpAddress(upstream.address), noDelay: true });
    origins.push(origin);
    client.on('error', ignore).pipe(origin).on('error', ignore).pipe(client);
  });
  const address = await listen(server, { host: '127.0.0.1', port: 0 });
  return {
    endpoint: { ...upstream, address },
    stall() {
      for (const origin of origins) origin.unpipe().pause();
    },
  };
}
