import {
  type Connection,
  checkHealth,
  connect,
  connectInMemory,
  createClient,
  createSecureServer,
  createServer,
  Draft,
  defineService,
  invoke,
  type Message,
  MessageHandler,
  Method,
  secureConnect,
} from 'sockety';
import { expect, test, vi } from 'vitest';
import { HOST, pair } from '../support/connections.js';
import { duplexPair } from '../support/duplexes.js';
import { misuse, outcomeOf } from '../support/expectations.js';
import { gather } from '../support/items.js';

const Shop = defineService('shop', { price: Method.unary(), list: Method.serverStream(), add: Method.clientStream() });
const authenticate = () => false;
const step = () => {};
const handler = () => new MessageHandler();

// Each is what a program in plain JavaScript might write.
test.each<[string, () => unknown]>([
  ['options after the handler', () => createServer(handler(), { authenticate })],
  ['options after the handler of a secure server', () => createSecureServer(handler(), { authenticate })],
  ['options in third place', () => createServer({}, handler(), { authenticate })],
  ['a misspelt authenticate', () => createServer({ authenticated: authenticate })],
  ['authenticate that is no function', () => createServer({ authenticate: 'token' })],
  ['authenticate given to listen', () => createServer().listen({ port: 0, host: HOST, authenticate })],
  ['options after the host of listen', () => createServer().listen(0, HOST, { authenticate })],
  ['authenticate given to accept', () => createServer().accept(duplexPair()[0], { authenticate })],
  ['authenticate given to a client', () => connect(1, HOST, { authenticate })],
  ['credentials given to a server', () => createServer({ credentials: 'token' })],
  ['a misspelt limit', () => connect(1, HOST, { replyTimout: 5 })],
  ['a limit as text', () => createServer({ maxPayloadSize: '1mb' })],
  ['a misspelt TLS option', () => secureConnect(1, HOST, { CA: 'x' })],
  ['a callback to connect', () => connect(1, HOST, step)],
  ['a timeout given to close', () => createServer().close({ timeout: 50 })],
  ['a host beside a socket', () => connect({ socket: duplexPair()[0], host: HOST })],
  ['a signal beside a socket', () => connect({ socket: duplexPair()[0], signal: AbortSignal.abort() })],
  ['an address in memory', () => connectInMemory(createServer(), { port: 1 })],
  ['options given to a handler', () => new MessageHandler({ guard: authenticate })],
  ['a check before the step of an action', () => handler().action('a', authenticate, step)],
  ['a check before the function of an rpc', () => handler().rpc('a', authenticate, step)],
  ['a schema given to an rpc', () => handler().rpc('a', step, { schema: {} })],
  ['two guards at once', () => handler().guard(authenticate, authenticate)],
  ['a guard for a path', () => handler().guard('admin/', authenticate)],
  ['a step for a path', () => handler().use('admin/', authenticate)],
  ['a misspelt option of a method', () => Method.unary({ shema: {} })],
])('%s is misuse', async (_name, slip) => {
  expect(await outcomeOf(slip)).toEqual(misuse());
});

const WAYS: Record<string, (client: Connection, options: never) => unknown> = {
  call: (client, options) => client.call('a', null, options),
  send: (client, options) => client.send(Draft.for('a')(), options).response(),
  pass: (client, options) => client.pass(Draft.for('a')(), options),
  invoke: (client, options) => invoke(client, 'a', null, options),
  checkHealth: (client, options) => checkHealth(client, options),
  'a unary method': (client, options) => createClient(Shop, client).price(undefined, options),
  'a server stream': (client, options) => gather(createClient(Shop, client).list(undefined, options)),
  'a client stream': (client, options) => createClient(Shop, client).add([], options),
};

test.each(Object.keys(WAYS))('%s refuses options that it would have to ignore, and sends nothing', async (way) => {
  const { client } = await pair(handler());
  const controller = new AbortController();
  const slips = [
    { timout: 5 },
    { deadline: 5 },
    { headers: {} },
    { timeout: '5' },
    { timeout: Number.NaN },
    { signal: controller },
    { metadata: new Map([['a', 'b']]) },
    { metadata: { a: 1 } },
    { parent: {} },
    { id: 'a' },
    5000,
    controller.signal,
    step,
  ];
  for (const options of slips)
    expect(await outcomeOf(() => WAYS[way](client, options as never)), String(Object.keys(options))).toEqual(misuse());
  expect(client.stats.messagesSent).toBe(0);
});

test.each<[string, (message: Message) => unknown]>([
  ['a value given to accept', (message) => message.accept('done')],
  ['a reason given to reject', (message) => message.reject('no')],
  ['a value given to respond', (message) => message.respond({ ok: true })],
  ['a misspelt option of respond', (message) => message.respond({}, { final: true })],
  ['a timeout given to forward', (message) => message.forward(message.connection, { timeout: 5 })],
  ['a value that a step returns', () => ({ ok: true })],
])('%s fails the request, and is reported', async (_name, slip) => {
  const { client, errors } = await pair(handler().action('a', slip));
  await expect(client.call('a')).rejects.toMatchObject({ code: 'INTERNAL_ERROR' });
  await vi.waitFor(() => expect(errors).toEqual([misuse()]));
});
