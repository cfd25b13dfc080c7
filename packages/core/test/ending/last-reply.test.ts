import { setImmediate as turn } from 'node:timers/promises';
import {
  connect,
  createClient,
  createServer,
  Draft,
  defineService,
  FastReply,
  type Message,
  MessageHandler,
  Method,
  RemoteError,
  type Response,
  Uuid,
} from 'sockety';
import { describe, expect, test, vi } from 'vitest';
import { pair } from '../support/connections.js';
import { duplexPair } from '../support/duplexes.js';
import { failure, misuse } from '../support/expectations.js';
import { drain, eventually, gather } from '../support/items.js';

const ask = Draft.for('ask');
const Feed = defineService('feed', {
  upTo: Method.serverStream<number, number>(),
  echo: Method.duplex<number, number>(),
});
const feed = () => new MessageHandler().service(Feed, { upTo: (count) => Array(count).keys(), echo: (items) => items });
const action = (step: (message: Message) => unknown) => new MessageHandler().action('ask', step);

async function throughRelay(handler: MessageHandler) {
  const upstream = await pair(handler);
  const relay = await pair((message) => message.forward(upstream.client));
  return {
    client: relay.client,
    errors: upstream.errors,
    ends: [relay.client, relay.accepted, upstream.client, upstream.accepted],
    relayErrors: relay.errors,
  };
}

async function directly(handler: MessageHandler) {
  const { client, accepted, errors } = await pair(handler);
  return { client, errors, ends: [client, accepted], relayErrors: [] };
}

describe.each([
  ['directly', directly],
  ['through a relay', throughRelay],
])('%s', (_way, meet) => {
  async function expectNothingHeld({ ends }: Awaited<ReturnType<typeof meet>>) {
    const idle = { pendingRequests: 0, runningHandlers: 0, queuedBytes: 0, heldBytes: 0 };
    await eventually(() => expect(ends.map(({ stats }) => stats)).toMatchObject(ends.map(() => idle)));
  }

  test.each<[string, MessageHandler, unknown[]]>([
    ['an rpc', new MessageHandler().rpc('ask', () => 1), ['response']],
    ['an rpc with no result', new MessageHandler().rpc('ask', async () => {}), ['response']],
    [
      'a step that responds and returns Accept',
      action((message) => message.respond({}) && FastReply.Accept),
      ['response', 0],
    ],
    [
      'a step that responds and returns Accept later',
      action(async (message) => {
        await message.respond({}).sent();
        return 0;
      }),
      ['response', 0],
    ],
    [
      'a response marked as the last',
      action((message) => {
        for (const last of [false, true, false]) message.respond({}, { last });
      }),
      ['response', 'response'],
    ],
    [
      'a step that responds and throws',
      action((message) => {
        message.respond({});
        throw new Error('bug');
      }),
      ['response', FastReply.InternalError],
    ],
    ['no action', new MessageHandler(), [FastReply.NotImplemented]],
  ])('responses() ends against %s, and nothing is held', async (_name, handler, replies) => {
    const met = await meet(handler);
    const all = await gather(met.client.send(ask()).responses());
    expect(all.map((reply) => (typeof reply === 'number' ? reply : 'response'))).toEqual(replies);
    await expectNothingHeld(met);
  });

  describe.each([
    ['a bug', new Error('bug'), 'INTERNAL_ERROR'],
    ['a RemoteError', new RemoteError('GONE', 'gone'), 'GONE'],
  ])('%s', (_kind, error, code) => {
    test.each<[string, (message: Message) => unknown]>([
      [
        'at once',
        (message) => {
          message.respond({}, true);
          throw error;
        },
      ],
      [
        'after a write',
        async (message) => {
          await new Promise((done) => message.respond({}, true).stream.write('a', done));
          await turn();
          throw error;
        },
      ],
      [
        'after the last reply',
        async (message) => {
          message.respond({}, true, { last: true });
          await turn();
          throw error;
        },
      ],
    ])('thrown %s fails the open stream', async (_when, step) => {
      const met = await meet(action(step));
      const read = met.client
        .send(ask())
        .response()
        .then((response) => (response as Response).stream?.toArray());
      await expect(read).rejects.toEqual(failure(code));
      await expectNothingHeld(met);
    });
  });

  test.each(['break', 'signal', 'timeout'])(
    'a caller that leaves a stream by %s stops it, and is no error',
    async (how) => {
      const stopped = vi.fn();
      async function* upTo() {
        try {
          for (;;) yield await turn(1);
        } finally {
          stopped();
        }
      }
      const met = await meet(new MessageHandler().service(Feed, { upTo, echo: upTo }));
      const controller = new AbortController();
      const items = createClient(Feed, met.client).upTo(0, {
        signal: controller.signal,
        timeout: how === 'timeout' ? 1000 : undefined,
      });
      await items.next();
      if (how === 'break') await items.return?.();
      if (how === 'signal') controller.abort();
      expect(((await drain(items)).error as Error & { code: string })?.code).toBe(
        { signal: 'CANCELLED', timeout: 'TIMEOUT' }[how],
      );
      await eventually(() => expect(stopped).toHaveBeenCalledOnce());
      await expectNothingHeld(met);
      expect([met.errors, met.relayErrors]).toEqual([[], []]);
    },
  );

  test('a request that its handler leaves open is let go when its caller has had enough', async () => {
    const met = await meet(action((message) => void message.respond({})));
    await met.client.send(ask()).response();
    for await (const _ of met.client.send(ask()).responses()) break;
    const released = met.client.send(ask());
    await released.responses().next();
    released.release();
    await expectNothingHeld(met);
  });
});

test.each([1, 2, 7, 50])('streams end in the same way when chunks of %i bytes are read in one tick', async (size) => {
  const [near, far] = duplexPair({}, (chunk, to, done) => {
    for (let at = 0; at < chunk.length; at += size) to.push(chunk.subarray(at, at + size));
    done();
  });
  const server = createServer(feed().rpc('ask', (input) => input));
  server.accept(far);
  const client = connect({ socket: near });
  const { upTo, echo } = createClient(Feed, client);
  const work = [
    gather(upTo(0)),
    client.call('ask', { a: 1 }),
    gather(upTo(3)),
    gather(echo([4, 5])),
    gather(client.send(ask()).responses()),
  ];
  expect(await Promise.all(work)).toEqual([[], { a: 1 }, [0, 1, 2], [4, 5], [expect.anything()]]);
  await Promise.all([client.close(), server.close()]);
});

test('a second live call with one id is refused, and the id is free once the first has ended', async () => {
  const { client } = await pair(feed().rpc('ask', (input) => turn(input)));
  const id = Uuid.random();
  const same = { id: Uuid.parse(String(id)) };
  const first = client.call('ask', 'first', { id });
  await expect(client.call('ask', 'second', same)).rejects.toEqual(misuse('still under way'));
  expect([await first, await client.call('ask', 'third', same)]).toEqual(['first', 'third']);

  async function* endless() {
    yield 1;
    await new Promise(() => {});
  }
  await createClient(Feed, client).echo(endless(), { id }).next();
  await expect(client.send(ask(), same).response()).rejects.toEqual(misuse('still under way'));
});
