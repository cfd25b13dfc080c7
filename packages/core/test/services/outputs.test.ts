import { Readable } from 'node:stream';
import { createClient, defineService, isMethodError, MessageHandler, Method, RemoteError, unchecked } from 'sockety';
import * as v from 'valibot';
import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { pair } from '../support/connections.js';
import { take } from '../topics/support.js';

const row = { name: 'Ada', password: 'hunter2' };
const shown = { name: 'Ada' };
const schemas = {
  sync: z.object({ name: z.string() }),
  async: v.objectAsync({ name: v.string() }),
};

function users(output: typeof schemas.sync) {
  const options = { output, errors: { TAKEN: output, GONE: null, RAW: unchecked() } };
  return defineService('users', {
    unary: Method.unary(options),
    serverStream: Method.serverStream(options),
    clientStream: Method.clientStream(options),
    duplex: Method.duplex(options),
    files: Method.unary(options).returnsFiles(),
  });
}

/** For each kind of method, a call that gives the value that `make` made on the server. */
async function callsOf(output: never, make: () => never) {
  const Users = users(output);
  async function* items() {
    yield make();
  }
  const handler = new MessageHandler().service(Users, {
    unary: make,
    serverStream: items,
    clientStream: async () => make(),
    duplex: items,
    files: () => ({ value: make(), files: [] }),
  });
  const { client, errors } = await pair(handler);
  const remote = createClient(Users, client);
  const calls = [
    () => remote.unary(),
    async () => (await take(remote.serverStream(), 2))[0],
    () => remote.clientStream([]),
    async () => (await take(remote.duplex([]), 2))[0],
    async () => (await remote.files()).value,
    () => client.call('users/unary'),
  ];
  return { Users, calls, errors };
}

const failureOf = (call: () => Promise<unknown>) => call().then(expect.unreachable, (error) => error);
const thrower = (error: unknown) => () => {
  throw error;
};

test.each(Object.entries(schemas))('a %s output schema keeps a private field on the server', async (_, schema) => {
  const { calls } = await callsOf(schema, () => row);
  for (const call of calls) expect(await call()).toEqual(shown);
});

test.each(Object.entries(schemas))('what fails a %s output schema is told to the server alone', async (_, schema) => {
  const { calls, errors } = await callsOf(schema, () => ({ name: 12345 }));
  for (const call of calls) {
    const error = await failureOf(call);
    expect([error.code, error.details, error.message]).toEqual([
      'INTERNAL_ERROR',
      undefined,
      expect.not.stringMatching(/12345|schema/),
    ]);
  }
  expect(errors.map(({ message }) => message)).toEqual(calls.map(() => expect.stringMatching(/schema: name: /)));
});

test('the items before an invalid one arrive, and a checked source is still stopped at once', async () => {
  const Numbers = defineService('n', {
    list: Method.serverStream({ output: z.number() }),
    idle: Method.serverStream({ output: z.number() }),
  });
  const idle = new Readable({ objectMode: true, read() {} });
  idle.push(1);
  const { client } = await pair(
    new MessageHandler().service(Numbers, { list: () => [1, 2, 'x', 4], idle: () => idle }),
  );
  const numbers = createClient(Numbers, client);
  const list = numbers.list();
  expect(await take(list, 2)).toEqual([1, 2]);
  await expect(list.next()).rejects.toMatchObject({ code: 'INTERNAL_ERROR' });
  for await (const _ of numbers.idle()) break;
  await vi.waitUntil(() => idle.destroyed);
});

test.each([
  ['TAKEN', shown, true],
  ['GONE', undefined, true],
  ['RAW', row, true],
  ['UNDECLARED', row, false],
])('the error %s carries what its declaration lets through', async (code, details, declared) => {
  const thrown = new RemoteError(code, 'It failed', row);
  const { Users, calls, errors } = await callsOf(schemas.async, thrower(thrown));
  for (const call of calls) {
    const error = await failureOf(call);
    expect([error.code, error.message, error.details]).toEqual([code, 'It failed', details]);
    expect(isMethodError(Users.methods.unary, error)).toBe(declared);
    expect(isMethodError(Users.methods.unary, error, 'GONE')).toBe(code === 'GONE');
  }
  expect([thrown.details, errors]).toEqual([row, []]);
});

test('details that fail their schema become an internal error', async () => {
  const { Users, calls, errors } = await callsOf(schemas.sync, thrower(new RemoteError('TAKEN', 'It failed', 5)));
  for (const call of calls) expect((await failureOf(call)).code).toBe('INTERNAL_ERROR');
  expect(errors[0].message).toMatch(/details of TAKEN/);
  expect(isMethodError(Users.methods.unary, Object.assign(new Error(), { code: 'TAKEN' }))).toBe(false);
});

test.each([
  ['sync', { code: 'TAKEN', details: shown }, []],
  ['async', { code: 'INTERNAL_ERROR', details: undefined }, [expect.stringMatching(/throw the error instead/)]],
])('an error given to fail() does not get past its %s schema', async (kind, expected, reported) => {
  const Users = defineService('users', {
    add: Method.unary({ output: schemas.sync, errors: { TAKEN: schemas[kind] } }),
  });
  const add = (_, { message }) => message.fail(new RemoteError('TAKEN', 'It failed', row));
  const { client, errors } = await pair(new MessageHandler().service(Users, { add }));
  const { code, details } = await failureOf(() => createClient(Users, client).add());
  expect([{ code, details }, errors.map(({ message }) => message)]).toEqual([expected, reported]);
});

test('wrong declarations are named', () => {
  expect(() => Method.unary({ output: {} })).toThrow(/output must follow Standard Schema/);
  expect(() => Method.unary({ errors: ['GONE'] })).toThrow(/NOT_FOUND: null/);
  expect(() => Method.unary({ errors: { GONE: true } })).toThrow(/errors.GONE must follow/);
  expect(() => Method.duplex().takesFiles()).toThrow(/takes items/);
  expect(() => Method.serverStream().returnsFiles()).toThrow(/returns items/);
  expect(() => isMethodError(new Error(), Method.unary())).toThrow(/takes a method/);
});
