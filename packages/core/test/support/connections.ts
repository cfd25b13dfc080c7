import type { AddressInfo } from 'node:net';
import {
  type Connection,
  type ConnectOptions,
  connect,
  createServer,
  type Message,
  type Server,
  type ServerOptions,
} from 'sockety';
import { onTestFinished } from 'vitest';

export const HOST = '127.0.0.1';

export const portOf = (server: { address(): unknown }) => (server.address() as AddressInfo).port;

/** A server on a free loopback port, destroyed after the test. `errors` gathers what its connections report. */
export async function serve(
  listener?: (message: Message) => unknown,
  options?: ServerOptions,
  server: Server = createServer(options),
) {
  const errors: Error[] = [];
  server.on('connection', (connection) => {
    connection.on('error', (error) => errors.push(error));
    if (listener) connection.on('message', listener);
  });
  onTestFinished(() => server.destroy());
  await server.listen(0, HOST);
  return { server, port: portOf(server), errors };
}

/** A client of a loopback port, destroyed after the test. */
export function dial(port: number, options?: ConnectOptions) {
  const client = connect(port, HOST, options);
  onTestFinished(() => client.destroy());
  return client;
}

/** A server and a ready client. `accepted` is the server's end of the connection. */
export async function pair(
  listener?: (message: Message) => unknown,
  options: { server?: ServerOptions; client?: ConnectOptions } = {},
) {
  const served = await serve(listener, options.server);
  const accepted = new Promise<Connection>((resolve) => served.server.once('connection', resolve));
  const client = dial(served.port, options.client);
  await client.ready();
  return { ...served, client, accepted: await accepted };
}
