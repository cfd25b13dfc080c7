import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Connection, ConnectOptions, Message, ServerOptions } from 'sockety';
import { onTestFinished, vi } from 'vitest';
import { dial, HOST, portOf, serve } from './connections.js';
import { isWhole, RawReader } from './raw-reader.js';
import { EXTENDED_OPENING, HELLO, header, join } from './wire.js';

/** Resolves with the first truthy result. */
export const until = <Value>(check: () => Value) => vi.waitUntil(check, { timeout: 20_000, interval: 2 });

/** Resolves with a value that has stopped changing. */
export async function steady(measure: () => number) {
  for (let before = Number.NaN; ; await sleep(100)) {
    if (measure() === before) return before;
    before = measure();
  }
}

export interface RawOptions {
  /** The channels that a base peer reads. */
  channels?: number;
  extended?: boolean;
  /** Its first bytes, in place of the proper ones. */
  opening?: Buffer;
}

/** A peer that writes whatever bytes a test gives it. The test fails if the library sends what it could not take. */
export class RawPeer extends RawReader {
  readonly closed: Promise<unknown>;

  constructor(
    readonly socket: net.Socket,
    { channels = 4096, extended = false, opening }: RawOptions = {},
  ) {
    super(channels, extended);
    let fault: unknown = null;
    this.closed = new Promise((resolve) => socket.once('close', resolve));
    // A reset shows as `closed`.
    socket.setNoDelay(true).on('error', () => {});
    socket.on('data', (chunk: Buffer) => {
      try {
        this.push(chunk);
      } catch (error) {
        fault = error;
        socket.destroy();
      }
    });
    onTestFinished(() => {
      socket.destroy();
      if (fault !== null) throw fault;
    });
    this.send(opening ?? (extended ? join(EXTENDED_OPENING, HELLO) : header(channels)));
  }

  send(...packets: Buffer[]) {
    this.socket.write(Buffer.concat(packets));
  }

  /** Writes a batch each time that the socket has taken the last, until it closes or `count` have gone. */
  async flood(count: number, batch: (index: number) => Buffer) {
    for (let index = 0; index < count && this.socket.writable; index++) {
      await new Promise((resolve) => this.socket.write(batch(index), resolve));
      await new Promise(setImmediate);
    }
  }

  /** The message or response with that number, once all of it has come. */
  whole(number: number) {
    return until(() => this.messages[number] && isWhole(this.messages[number]) && this.messages[number]);
  }

  async codeFor(id: string) {
    return (await until(() => this.fastReplies.find((reply) => reply.id === id))).code;
  }

  extensionsOf(kind: string) {
    return this.extensions.filter((packet) => packet.kind === kind).map((packet) => packet.fields);
  }
}

export const rawClient = (port: number, options?: RawOptions) => new RawPeer(net.connect(port, HOST), options);

type Listener = (message: Message) => unknown;

/** A scripted client of our server. `connection` is our end, and `errors` what it has reported. */
export async function withRawClient(listener?: Listener, raw?: RawOptions, options?: ServerOptions) {
  const served = await serve(listener, options);
  const accepted = once(served.server, 'connection');
  const peer = rawClient(served.port, raw);
  const [connection] = (await accepted) as [Connection];
  return { ...served, peer, connection };
}

/** A scripted server for our client, which may not be ready yet. */
export async function withRawServer(listener?: Listener, raw?: RawOptions, options?: ConnectOptions) {
  const server = net.createServer().listen(0, HOST);
  await once(server, 'listening');
  const errors: Error[] = [];
  const connection = dial(portOf(server), options).on('error', (error) => errors.push(error));
  if (listener) connection.on('message', listener);
  const [socket] = await once(server, 'connection');
  server.close();
  return { peer: new RawPeer(socket, raw), connection, errors };
}

/** For `describe.each`: the same script with our library at either end. */
export const ROLES = [
  { role: 'server', meet: withRawClient },
  { role: 'client', meet: withRawServer },
];
