import { connect, createServer, type NetConnectOpts, type Socket } from 'node:net';
import type { Address } from '../driver.js';
import { ignore, listen } from '../network.js';
import { MiB } from '../workload.js';

/** What the simulated line holds in each direction. At 50 ms of round trip, it is enough for over 2 GB/s. */
const LINE_CAPACITY = 64 * MiB;

function carry(from: Socket, to: Socket, delay: number): void {
  let held = 0;
  // Timers of equal length fire in the order they were set.
  from.on('data', (chunk: Buffer) => {
    held += chunk.length;
    if (held > LINE_CAPACITY) from.pause();
    const release = (): void => {
      held -= chunk.length;
      if (held <= LINE_CAPACITY) from.resume();
    };
    setTimeout(() => to.write(chunk, release), delay);
  });
  from.on('error', ignore).on('close', () => setTimeout(() => to.end(), delay));
}

/** Starts a proxy that adds `roundTrip` ms, half in each direction. */
export function startDelayProxy(address: Address, upstream: Address, roundTrip: number): Promise<Address> {
  const server = createServer({ noDelay: true }, (client) => {
    const origin = connect(upstream as NetConnectOpts).setNoDelay(true);
    carry(client, origin, roundTrip / 2);
    carry(origin, client, roundTrip / 2);
  });
  return listen(server, address);
}
