import { connect, createServer, type NetConnectOpts, type Socket } from 'node:net';
import { performance } from 'node:perf_hooks';
import type { Address } from '../driver.js';
import { ignore, listen } from '../network.js';
import { MiB } from '../workload.js';

/** A network between the clients and a server. */
export interface Line {
  /** In ms, half of it in each direction. */
  roundTrip?: number;
  /** For each direction, shared by all connections. */
  bitsPerSecond?: number;
}

/** What the line holds of a connection in each direction. At 50 ms of round trip, it is enough for over 2 GB/s. */
const LINE_CAPACITY = 64 * MiB;

/** One direction of a line. What is put on it arrives in order. */
class Lane {
  private readonly underWay: { at: number; arrive(): void }[] = [];
  /** When the last of its bytes will have been sent. */
  private freeAt = 0;

  constructor(private readonly line: Line) {}

  carry(from: Socket, to: Socket): void {
    let held = 0;
    from.on('data', (chunk: Buffer) => {
      held += chunk.length;
      if (held > LINE_CAPACITY) from.pause();
      const release = (): void => {
        held -= chunk.length;
        if (held <= LINE_CAPACITY) from.resume();
      };
      this.put(chunk.length, () => to.write(chunk, release));
    });
    from.on('error', ignore).on('close', () => this.put(0, () => to.end()));
  }

  private put(size: number, arrive: () => void): void {
    const { roundTrip = 0, bitsPerSecond = Number.POSITIVE_INFINITY } = this.line;
    this.freeAt = Math.max(this.freeAt, performance.now()) + (size * 8 * 1000) / bitsPerSecond;
    if (this.underWay.push({ at: this.freeAt + roundTrip / 2, arrive }) === 1) this.deliver();
  }

  private deliver(): void {
    const { underWay } = this;
    while (underWay.length > 0 && underWay[0].at <= performance.now()) underWay.shift()?.arrive();
    if (underWay.length > 0) setTimeout(() => this.deliver(), underWay[0].at - performance.now());
  }
}

/** Starts a proxy that stands for the line. */
export function startLineProxy(address: Address, upstream: Address, line: Line): Promise<Address> {
  const [up, down] = [new Lane(line), new Lane(line)];
  const server = createServer({ noDelay: true }, (client) => {
    const origin = connect(upstream as NetConnectOpts).setNoDelay(true);
    up.carry(client, origin);
    down.carry(origin, client);
  });
  return listen(server, address);
}
