import type { Random } from '../random.js';
import type { Clock } from './clock.js';
import { EXTENDED_OPENING, hearVersion1, type LinkedConnection, type Side, type Transport } from './internals.js';
import type { Plan, WirePlan } from './plan.js';
import { type Filter, Socket } from './socket.js';

/** A process on the simulated network. */
export interface Endpoint {
  readonly wire: WirePlan;
  readonly filter: Filter;
  connect(side: Side, transport: Transport): LinkedConnection;
}

/** Replaces a session's opening with the plain header of a base peer, and passes the result on. */
function asBasePeer(channels: number, next: Filter): Filter {
  let opened = false;
  return (bytes) => {
    if (opened) return next(bytes);
    opened = true;
    const header = channels < 256 ? [0xe1, channels] : [0xe3];
    return next(Buffer.concat([Buffer.from(header), bytes.subarray(EXTENDED_OPENING.length)]));
  };
}

/** Both ends of one connection, and the sockets between them. */
export class Hop {
  readonly sockets: Record<Side, Socket>;
  readonly ends: Record<Side, LinkedConnection>;

  constructor(clock: Clock, random: Random, { baseChannels, version }: Plan, endpoints: Record<Side, Endpoint>) {
    const [client, server] = [endpoints.client, endpoints.server].map(
      ({ wire, filter }) => new Socket(clock, random, wire, baseChannels ? asBasePeer(baseChannels, filter) : filter),
    );
    client.other = server;
    server.other = client;
    this.sockets = { client, server };
    this.ends = {
      client: endpoints.client.connect('client', client),
      server: endpoints.server.connect('server', server),
    };
    if (version === 1) Object.values(this.ends).forEach(hearVersion1);
  }

  get idle(): boolean {
    return this.sockets.client.idle && this.sockets.server.idle;
  }
}
