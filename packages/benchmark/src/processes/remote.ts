// Remote mode. Each round has one control connection, and its servers end with it.
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { WebSocket, WebSocketServer } from 'ws';
import { describeMachine, type Machine } from '../machine.js';
import { authority, ignore, tcpAddress } from '../network.js';
import { KiB } from '../workload.js';
import { answer, Link, messageOf, type Reply } from './link.js';
import { localServers, type Servers } from './servers.js';

const HANDSHAKE_TIMEOUT_MS = 5000;
const MAX_REQUEST_SIZE = 4 * KiB;

type Control = Servers & { machine(): Promise<Machine> };

/** Starts servers for whoever connects, on the ports after `port`. Resolves once it listens. */
export async function acceptRemoteRuns(host: string, port: number): Promise<void> {
  const server = new WebSocketServer({
    host,
    port,
    maxPayload: MAX_REQUEST_SIZE,
    // Only browsers send an origin, and no web page may start processes here.
    verifyClient: ({ origin }: { origin?: string }) => origin === undefined,
  });
  server.on('connection', (ws) => {
    const send = (reply: Reply): void => ws.send(JSON.stringify(reply));
    const servers = localServers(host, port + 1, (error) => send({ error: error.message }));
    const control: Control = { ...servers, machine: async () => describeMachine() };
    ws.on('error', ignore).on('close', () => servers.stop());
    ws.on('message', async (request) => {
      try {
        send(await answer(control, JSON.parse(request.toString())));
      } catch (error) {
        send({ error: messageOf(error) });
      }
    });
  });
  await once(server, 'listening');
}

export async function remoteServers(host: string, port: number, onFailure: (error: Error) => void): Promise<Control> {
  const address = authority({ host, port });
  const ws = new WebSocket(`ws://${address}`, { handshakeTimeout: HANDSHAKE_TIMEOUT_MS });
  const [[response]] = await Promise.all([once(ws, 'upgrade'), once(ws, 'open')]).catch((error) => {
    throw new Error(`Cannot reach --server-only at ${address}: ${error.message || error.code}`);
  });
  const { remoteAddress = host, localAddress = host }: Socket = response.socket;
  const link = new Link<Control>(address, (request) => ws.send(JSON.stringify(request)));
  ws.on('message', (reply) => link.receive(JSON.parse(reply.toString())));
  ws.on('error', (error) => link.fail(error.message)).on('close', () => link.fail('the connection was closed'));
  link.failure.catch(onFailure);

  return {
    machine: () => link.call('machine'),
    async start(job) {
      // The servers know neither the address by which they are reached, nor ours.
      return (await link.call('start', job)).map(({ address, tls }) => ({
        address: { host: remoteAddress, port: tcpAddress(address).port },
        tls,
        clientHost: localAddress,
      }));
    },
    begin: () => link.call('begin'),
    end: () => link.call('end'),
    async stop() {
      // Waiting frees the ports for the next round. A host that went silent is not waited for.
      const timer = setTimeout(() => ws.terminate(), HANDSHAKE_TIMEOUT_MS);
      await link.call('stop').catch(ignore);
      clearTimeout(timer);
      ws.terminate();
    },
  };
}
