import { setImmediate } from 'node:timers/promises';
import { Draft, FastReply, type Message, MessageHandler, RemoteError } from 'sockety';
import { describe, expect, test } from 'vitest';
import { pair } from '../support/connections.js';
import { codeOf, deferred, drafts, failureOf, MiB, noise, readAll, responseTo } from '../support/traffic.js';

async function start(handler: MessageHandler) {
  const ends = await pair(handler);
  return { ...ends, ask: (action: string) => ends.client.send(Draft.for(action)()).response() };
}

type Step = (message: Message, error?: Error) => unknown;
const later =
  (step: Step): Step =>
  async (message, error) => {
    await setImmediate();
    return step(message, error);
  };
const boom = new Error('secret');
const fail = () => {
  throw boom;
};

describe.each([
  ['sync', (step: Step) => step],
  ['async', later],
])('with %s steps', (_name, step) => {
  test('they run in order, and a matching action ends the chain', async () => {
    const log: string[] = [];
    const note = (name: string, code?: number) =>
      step(() => {
        log.push(name);
        return code;
      });
    const { ask } = await start(
      new MessageHandler().use(note('first')).action('a', note('a', 10)).use(note('second')).action('b', note('b', 0)),
    );
    expect([await ask('a'), await ask('b'), await ask('c')]).toEqual([10, 0, FastReply.NotImplemented]);
    expect(log).toEqual(['first', 'a', 'first', 'second', 'b', 'first', 'second']);
  });

  test.each<[string, Step]>([
    ['returning a code', () => FastReply.Accept],
    ['a fast reply', (message) => void message.reject()],
    ['a response', (message) => void message.respond({})],
  ])('%s in use() ends the chain, on one-way messages too', async (_how, end) => {
    let reached = 0;
    const { client, ask } = await start(new MessageHandler().use(step(end)).action('test', () => void reached++));
    await client.pass(drafts.empty());
    expect(await ask('test')).not.toBe(FastReply.NotImplemented);
    await ask('test');
    expect(reached).toBe(0);
  });

  test('a throw gives InternalError, and is reported locally', async () => {
    const { ask, errors } = await start(new MessageHandler().action('a', step(fail)));
    expect([await ask('a'), errors]).toEqual([FastReply.InternalError, [boom]]);
  });

  test('error() gets what a step threw, and may answer', async () => {
    const { ask, errors } = await start(
      new MessageHandler()
        .use(step(fail))
        .error(step((message, error) => (error === boom && message.action === 'known' ? 77 : undefined))),
    );
    expect([await ask('known'), await ask('other'), errors]).toEqual([77, FastReply.InternalError, []]);
  });

  test('an error() that throws still leaves the caller answered', async () => {
    const { ask, errors } = await start(new MessageHandler().use(step(fail)).error(step(fail)));
    expect([await ask('a'), errors]).toEqual([FastReply.InternalError, [boom]]);
  });

  test('a throw after a response ends the responses with InternalError', async () => {
    const half = step((message) => {
      message.respond({});
      fail();
    });
    const { client } = await start(new MessageHandler().action('test', half));
    const replies = [];
    for await (const reply of client.send(drafts.empty()).responses()) replies.push(reply);
    expect(replies.slice(1)).toEqual([FastReply.InternalError]);
  });

  test('a mounted handler has its own steps, and passes on what it does not match', async () => {
    const users = new MessageHandler()
      .use(step((message) => (message.params.team === 'closed' ? FastReply.Unauthorized : undefined)))
      .action(
        'users/:id',
        step((message) => message.respond({ data: JSON.stringify(message.params) })),
      )
      .action('fail', step(fail));
    const handler = new MessageHandler()
      .use('teams/:team', users)
      .action('teams/a/rest', (message) => 20 + Object.keys(message.params).length)
      .error(() => 30);
    const { client, ask } = await start(handler);

    const response = await responseTo(client.send(Draft.for('teams/é/users/7')()));
    expect(await response.json()).toEqual({ team: 'é', id: '7' });
    const actions = ['teams/closed/users/7', 'teams/a/rest', 'teams/a/fail', 'teams/a/users/', 'teams/a/users/7/x'];
    expect(await Promise.all(actions.map(ask))).toEqual([3, 20, 30, 2, 2]);
    expect(handler.actions.toSorted()).toEqual(['teams/:team/fail', 'teams/:team/users/:id', 'teams/a/rest']);
  });
});

test('the first action that matches wins, and names of Object.prototype match nothing', async () => {
  const { ask } = await start(
    new MessageHandler()
      .action('users/me', () => 10)
      .action('users/:id', () => 11)
      .action('users/you', () => 12),
  );
  const actions = ['users/me', 'users/you', 'constructor', '__proto__'];
  expect(await Promise.all(actions.map(ask))).toEqual([10, 11, 2, 2]);
});

test('a returned number ends a request that has had a response, and one above 4095 is an error', async () => {
  const handler = new MessageHandler()
    .action('huge', () => 4096)
    .action('test', (message) => {
      message.respond({});
      setTimeout(() => message.fastReply(8));
      return 7;
    });
  const { client, ask, errors } = await start(handler);
  const replies = [];
  for await (const reply of client.send(drafts.empty()).responses()) replies.push(reply);
  expect([replies.slice(1), await ask('huge')]).toEqual([[7], FastReply.InternalError]);
  expect(errors).toMatchObject([{ code: 'MISUSE' }]);
});

test('a RemoteError reaches the caller of send()', async () => {
  const { ask } = await start(new MessageHandler().action('a', () => Promise.reject(new RemoteError('NO', 'No', [1]))));
  expect(await failureOf(ask('a'))).toMatchObject({ name: 'RemoteError', code: 'NO', message: 'No', details: [1] });
});

test.each([undefined, null, 'text', 7])('a thrown %s is an InternalError too', async (thrown) => {
  const { ask } = await start(new MessageHandler().action('a', () => Promise.reject(thrown)));
  expect(await ask('a')).toBe(FastReply.InternalError);
});

test('wrap() runs around the later steps, and sees their code or their error', async () => {
  const log: unknown[] = [];
  const handler = new MessageHandler()
    .action('before', () => 1)
    .wrap(async (message, next) => {
      log.push(message.action);
      if (message.action === 'skip') return 9;
      try {
        log.push(await next());
      } catch (error) {
        log.push(error);
        return 8;
      }
    })
    .action('code', () => 7)
    .action('fail', fail);
  const { ask } = await start(handler);
  const codes = [];
  for (const action of ['before', 'code', 'fail', 'skip', 'none']) codes.push(await ask(action));
  expect(codes).toEqual([1, 7, 8, 9, 2]);
  expect(log).toEqual(['code', 7, 'fail', boom, 'skip', 'none', 2]);
});

test('when the chain has settled, parts being read go on, whole ones stay, and the rest are discarded', async () => {
  const seen = deferred<[Message, Promise<Buffer>]>();
  const { client } = await start(
    new MessageHandler().action('test', (message) => {
      seen.resolve([message, readAll(message.stream)]);
      return FastReply.Accept;
    }),
  );
  const request = client.send(drafts.stream.data(noise(8 * MiB))());
  const [message, streamed] = await seen.promise;
  expect([await request.response(), await codeOf(request.sent())]).toEqual([0, 'DISCARDED']);
  request.stream.end('still read');
  expect(String(await streamed)).toBe('still read');
  expect((await failureOf(message.dataBuffer())).message).toMatch(/when its handler ended/);
});
