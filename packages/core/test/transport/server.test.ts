import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { MessageHandler } from 'sockety';
import { expect, onTestFinished, test } from 'vitest';
import { dial, pair, serve } from '../support/connections.js';
import { relay } from '../support/relay.js';
import { codeOf, drafts, eventually, inbox, MiB, noise } from '../support/traffic.js';

test('a broadcast reaches every client, or those that the filter takes', async () => {
  const { server, port } = await serve(undefined, { authenticate: ({ credentials }) => credentials });
  const clients = ['a', 'b'].map((credentials) => dial(port, { credentials }));
  const [a, b] = clients.map(inbox);
  await Promise.all(clients.map((client) => client.ready()));
  expect(await server.broadcast(drafts.value({ data: 'b' }), (client) => client.identity === 'b')).toBe(1);
  expect(await server.broadcast(drafts.value({ data: 'all' }))).toBe(2);
  expect(await Promise.all([a, b, b].map(async (next) => (await next()).msgpack()))).toEqual(['all', 'b', 'all']);
});

test('a stalled client is disconnected, and the others get every broadcast', async () => {
  const { server, port, errors } = await serve(undefined, { maxBufferedBytes: 16 * MiB });
  const proxy = await relay(port);
  let received = 0;
  const healthy = dial(port).on('message', (message) => message.dataBuffer().then(() => received++));
  await Promise.all([healthy.ready(), dial(proxy.port).ping()]);
  proxy.dropEverything();
  const outgoing = drafts.data({ data: noise(MiB) });
  for (let i = 1; i <= 24; i++) {
    await server.broadcast(outgoing);
    await eventually(() => expect(received).toBe(i));
  }
  expect([server.clients.size, errors]).toMatchObject([1, [{ code: 'LIMIT_EXCEEDED' }]]);
});

test('counters agree at both ends, and a server keeps those of clients that have left', async () => {
  const { server, client, accepted } = await pair(new MessageHandler().rpc('echo', (input) => input));
  const call = client.call('echo', noise(1000));
  expect(client.stats.pendingRequests).toBe(1);
  await call;
  expect(client.stats).toMatchObject({ messagesSent: 1, pendingRequests: 0, bytesReceived: accepted.stats.bytesSent });
  await client.close();
  await eventually(() => expect(server.stats).toMatchObject({ connections: 0, accepted: 1, messagesReceived: 1 }));
  expect(server.stats.bytesReceived).toBeGreaterThan(1000);
});

test('diagnostics channels report connections, messages and handler errors', async () => {
  const seen: string[] = [];
  const note = (_event: unknown, name: string | symbol) => void seen.push(String(name).replace('sockety:', ''));
  const order = ['connection:open', 'message:send', 'message:receive', 'handler:error', 'connection:close'];
  for (const name of order) {
    subscribe(`sockety:${name}`, note);
    onTestFinished(() => void unsubscribe(`sockety:${name}`, note));
  }
  const { server, client } = await pair(() => Promise.reject(new Error('boom')));
  expect(await codeOf(client.call('a'))).toBe('INTERNAL_ERROR');
  await Promise.all([server.close(), client.close()]);
  expect(seen).toEqual([order[0], ...order, order[4]]);
});
