import { once } from 'node:events';
import { connect, Draft, FastReply, MessageHandler, RemoteError } from 'sockety';
import { expect, test, vi } from 'vitest';
import { dial, HOST, pair, serve } from '../support/connections.js';
import { failure, misuse } from '../support/expectations.js';
import { rawClient } from '../support/raw-peer.js';
import { EXTENDED_OPENING, extension, head, hex, join, repeat, uint, whole } from '../support/wire.js';

const who = new MessageHandler().rpc('who', (_input, { connection }) => connection.identity);
const { Accept, Reject, NotImplemented, Unauthorized, BadRequest, InternalError } = FastReply;

test.each([
  Accept,
  Reject,
  NotImplemented,
  Unauthorized,
  BadRequest,
  InternalError,
  false,
  null,
  undefined,
  '',
  Number.NaN,
  new Error('no'),
])('authenticate refuses by giving %s, at once or later', async (verdict) => {
  for (const authenticate of [() => verdict, async () => verdict]) {
    const { port, server } = await serve(who, { authenticate });
    await expect(dial(port).call('who')).rejects.toEqual(failure('UNAUTHORIZED'));
    expect(server.stats).toMatchObject({ accepted: 0, messagesReceived: 0 });
  }
});

test.each([6, '3', { id: 3 }, true])('authenticate admits by giving %o', async (identity) => {
  const { client } = await pair(who, { server: { authenticate: () => identity } });
  expect(await client.call('who')).toEqual(identity);
});

test("a refused client is told only the text of the server's own RemoteError", async () => {
  const directory = await pair(
    new MessageHandler().rpc('find', () => Promise.reject(new RemoteError('DOWN', 'secret host'))),
  );
  const reasons = {
    own: () => Promise.reject(new RemoteError('EXPIRED', 'the token has expired')),
    bug: () => Promise.reject(new Error('secret host')),
    received: () => directory.client.call('find'),
  };
  const { port } = await serve(who, { authenticate: ({ credentials }) => reasons[credentials as string]() });
  const [own, ...others] = await Promise.all(
    Object.keys(reasons).map((credentials) =>
      dial(port, { credentials })
        .ready()
        .catch((error) => error),
    ),
  );
  expect(own).toEqual(failure('UNAUTHORIZED', 'the token has expired'));
  expect(others).toEqual(Array(2).fill(failure('UNAUTHORIZED', 'could not be checked')));
});

const hello = (credentials: Buffer) =>
  extension('hello', uint(4, 30_000), uint(4, 1), uint(4, 1000), uint(2, credentials.length), credentials);
const text = (value: string) => join(0xda, uint(2, value.length).reverse(), value);

test.each([
  ['a costly RegExp', join(hex('d4 78 00 92'), text('\\p{RGI_Emoji}'.repeat(150)), text('iv'))],
  ['a RegExp deep inside', join(hex('81 a161 91 d4 78 00 92 a161 a0'))],
  [
    'thousands of Errors',
    join(
      hex('dc 1000'),
      repeat(4096, () => hex('d4 65 00 93 a0 a0 c0')),
    ),
  ],
  ['deep nesting', join(Buffer.alloc(50_000, 0x91), 0xc0)],
  ['many empty maps', join(hex('dc ea60'), Buffer.alloc(60_000, 0x80))],
  ['an array that claims four billion elements', hex('dd ffffffff')],
])('credentials that hold %s are refused without being built', async (_name, credentials) => {
  const authenticate = vi.fn(() => true);
  const { port, server } = await serve(who, { authenticate });
  const refused = once(server, 'clientError');
  await rawClient(port, { extended: true, opening: join(EXTENDED_OPENING, hello(credentials)) }).closed;
  expect([await refused, authenticate.mock.calls]).toEqual([[failure('UNAUTHORIZED')], []]);
});

test('a client learns at once that its own credentials are not plain data', () => {
  for (const credentials of [{ pattern: /a/ }, [new Error('a')], 'x'.repeat(70_000), () => 'token'])
    expect(() => connect(1, HOST, { credentials })).toThrow(misuse('credentials'));
});

test.each([
  ['a message', whole({ action: 'who' }, 'x')],
  ['a shape', hex('f0 06 0f 0100 0100 78')],
  ['a second Hello', hello(join())],
  ['packets of unknown kinds without end', repeat(6, () => join(hex('f4 60ea 7f'), Buffer.alloc(59_999)))],
])('a stranger that sends %s while it is being checked is dropped', async (_name, bytes) => {
  const { port, server } = await serve(who, { authenticate: () => new Promise(() => {}) });
  const refused = once(server, 'clientError');
  rawClient(port, { extended: true }).send(bytes);
  expect([await refused, server.stats.messagesReceived]).toEqual([[failure('PROTOCOL_ERROR')], 0]);
});

test("a base peer's early messages wait for the verdict, and a refused one's reach no handler", async () => {
  const verdicts = [false, true];
  const seen: string[] = [];
  const { port } = await serve(({ action }) => seen.push(action), { authenticate: async () => verdicts.shift() });
  await rawClient(port, { opening: join(0xe3, head({ action: 'refused' })) }).closed;
  rawClient(port, { opening: join(0xe3, head({ action: 'admitted' })) });
  await vi.waitFor(() => expect(seen).toEqual(['admitted']));
});

test('a broadcast does not reach a client that is still being checked', async () => {
  const authenticate = vi.fn(() => new Promise(() => {}));
  const { port, server } = await serve(who, { authenticate });
  dial(port);
  await vi.waitFor(() => expect(authenticate).toHaveBeenCalled());
  expect(await server.broadcast(Draft.for('secret')())).toBe(0);
});
