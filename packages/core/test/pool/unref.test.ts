import { setTimeout as sleep } from 'node:timers/promises';
import { Draft, MessageHandler, Topics } from 'sockety';
import { describe, expect, test } from 'vitest';
import { HOST, serve } from '../support/connections.js';
import { startScript } from '../support/processes.js';
import { deferred, eventually, MiB } from '../support/traffic.js';
import { shut, tcp } from './support.js';

const pool = (port: number) => `createPool('${tcp(port)}', { maxReconnectDelay: 20 })`;
const connection = (port: number) => `connect(${port}, '${HOST}')`;

// Node exits with 13 if a top-level await is left pending, which is what an early exit looks like.
const run = (sender: string, body: string) =>
  startScript(`
    import { connect, createPool, Draft, MessageHandler, subscribe } from 'sockety';
    const sender = ${sender}.unref();
    ${body}
  `);

async function outcome({ exited, output }: ReturnType<typeof run>) {
  return [await exited, output.stdout + output.stderr];
}

describe.each([
  ['a connection', connection],
  ['a pool', pool],
])('%s that is unreferenced', (_, sender) => {
  test('lets the process exit, but not before its calls, streams and messages are through', async () => {
    const size = deferred<number>();
    const handler = new MessageHandler()
      .rpc('slow', () => sleep(50, 'answer'))
      .action('download', async (message) => {
        const { stream } = message.respond({}, true);
        stream.write('first ');
        await sleep(50);
        stream.end('last');
      })
      .action('note', async (message) => {
        await sleep(50);
        size.resolve((await message.dataBuffer()).length);
      });
    const program = run(
      sender((await serve(handler)).port),
      `await sender.ready();
      console.log(await sender.call('slow'));
      const { stream } = await sender.send(Draft.for('download')()).response();
      console.log((await stream.toArray()).join(''));
      sender.pass(Draft.for('note').data()({ data: Buffer.alloc(${20 * MiB}) }));`,
    );
    expect([await outcome(program), await size.promise]).toEqual([[0, 'answer\nfirst last\n'], 20 * MiB]);
  });

  test("answers the peer's call, and holds the process while it closes", async () => {
    const { port } = await serve(
      new MessageHandler().rpc('ask', (_, { message }) => message.connection.call('double', 2)),
    );
    const program = run(
      sender(port),
      `sender.on('message', new MessageHandler().rpc('double', (n) => 2 * n));
      console.log(await sender.call('ask'));
      await sender.close();`,
    );
    expect(await outcome(program)).toEqual([0, '4\n']);
  });

  test('holds the process again after ref()', async () => {
    const { port } = await serve(async ({ connection: client }) => {
      await sleep(100);
      await client.pass(Draft.for('news')());
    });
    const program = run(
      sender(port),
      `await sender.pass(Draft.for('hello')());
      await new Promise((resolve) => sender.ref().once('message', resolve));
      sender.unref();`,
    );
    expect(await outcome(program)).toEqual([0, '']);
  });
});

describe('while no peer is up', () => {
  test('an idle, unreferenced pool lets the process exit', async () => {
    expect(await outcome(run(pool((await shut()).port), ''))).toEqual([0, '']);
  });

  test.each([
    ['a call that waits', `await sender.call('echo', 1);`],
    ['a subscription', `for await (const _ of subscribe(sender, 'news')) break;`],
    ['ref()', `await new Promise((resolve) => sender.ref().once('up', resolve)); sender.unref();`],
  ])('%s holds the process', async (_, body) => {
    const topics = new Topics();
    const peer = await shut(new MessageHandler().topics(topics).rpc('echo', (input) => input));
    const program = run(pool(peer.port), body);
    await eventually(() => expect(peer.server.stats.refused).toBeGreaterThan(2));
    peer.open();
    const publishing = setInterval(() => topics.publish('news', 1), 10);
    expect(await outcome(program).finally(() => clearInterval(publishing))).toEqual([0, '']);
  });
});
