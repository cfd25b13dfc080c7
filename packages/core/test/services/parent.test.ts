import { once } from 'node:events';
import { type CallContext, createClient, Draft, defineService, invoke, MessageHandler, Method } from 'sockety';
import { describe, expect, test, vi } from 'vitest';
import { pooled } from '../pool/support.js';
import { dial, serve } from '../support/connections.js';

const Deep = defineService('deep', {
  unary: Method.unary(),
  serverStream: Method.serverStream(),
  clientStream: Method.clientStream(),
  duplex: Method.duplex(),
  files: Method.unary().takesFiles().returnsFiles(),
});

const kinds = {
  call: (to, options) => to.call('deep/unary', undefined, options),
  invoke: (to, options) => invoke(to, 'deep/unary', undefined, options),
  send: (to, options) => to.send(Draft.for('deep/unary')(), options).response(),
  unary: (to, options) => createClient(Deep, to).unary(undefined, options),
  serverStream: (to, options) => createClient(Deep, to).serverStream(undefined, options).next(),
  clientStream: (to, options) => createClient(Deep, to).clientStream([], options),
  duplex: (to, options) => createClient(Deep, to).duplex([], options).next(),
  files: (to, options) => createClient(Deep, to).files({ files: [] }, options),
};

/** A server whose every method does `work`. */
function serveAll(work: (context: CallContext) => Promise<unknown>) {
  const methods = Object.keys(Deep.methods).map((name) => [name, (_, context) => work(context)]);
  return serve(new MessageHandler().service(Deep, Object.fromEntries(methods)));
}

/** Three servers, each calling the next: one by a pool and with its context, the other by a connection and its message. */
async function chain(call: (typeof kinds)['call']) {
  const reached: CallContext[] = [];
  const last = await serveAll(async (context) => {
    reached.push(context);
    await once(context.signal, 'abort');
    throw context.signal.reason;
  });
  const toLast = dial(last.port);
  const middle = await serveAll(({ message }) => call(toLast, { parent: message, timeout: 3_600_000 }));
  const toMiddle = pooled([middle.port]);
  const first = await serveAll((parent) => call(toMiddle, { parent }));
  const client = dial(first.port);
  await Promise.all([client.ready(), toMiddle.ready(), toLast.ready()]);
  return { client, reached, errors: () => [first, middle, last].flatMap((each) => each.errors) };
}

describe.each(Object.entries(kinds))('down a chain of %s', (_, call) => {
  test('the deadline and a cancel arrive', async () => {
    const { client, reached, errors } = await chain(call);
    const abort = new AbortController();
    const due = Date.now() + 600_000;
    const result = call(client, { timeout: 600_000, signal: abort.signal });
    await vi.waitUntil(() => reached.length > 0, { interval: 5, timeout: 10_000 });
    expect(Math.abs(reached[0].deadline - due)).toBeLessThan(60_000);
    abort.abort();
    await expect(result).rejects.toMatchObject({ code: 'CANCELLED' });
    await vi.waitUntil(() => reached[0].signal.aborted, { interval: 5, timeout: 10_000 });
    expect(errors()).toEqual([]);
  });

  test('a lost caller ends the last call', async () => {
    const { client, reached } = await chain(call);
    const result = call(client, {});
    await vi.waitUntil(() => reached.length > 0, { interval: 5, timeout: 10_000 });
    client.destroy();
    await expect(result).rejects.toMatchObject({ code: 'CONNECTION_CLOSED' });
    await vi.waitUntil(() => reached[0].signal.aborted, { interval: 5, timeout: 10_000 });
  });

  test('a timeout ends every call', async () => {
    const { client, reached } = await chain(call);
    await expect(call(client, { timeout: 50 })).rejects.toMatchObject({ code: 'TIMEOUT' });
    await vi.waitUntil(() => reached.every(({ signal }) => signal.aborted), { interval: 5, timeout: 10_000 });
  });
});

test('a one-way message inherits the deadline too', async () => {
  const deadlines: unknown[] = [];
  const toLast = dial((await serve((message) => void deadlines.push(message.deadline))).port);
  const first = await serveAll((parent) => toLast.pass(Draft.for('note')(), { parent }));
  await dial(first.port).call('deep/unary', undefined, { timeout: 600_000 });
  await vi.waitUntil(() => deadlines.length > 0);
  expect(deadlines).toEqual([expect.any(Number)]);
});
