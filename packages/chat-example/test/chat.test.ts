import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import net from 'node:net';
import { join } from 'node:path';
import { connect, Draft, FileTransfer, subscribe } from 'sockety';
import { expect, onTestFinished, test } from 'vitest';
import { createAuthority } from '../../core/test/support/certificates.js';
import { until } from '../../core/test/support/command.js';
import { HOST, portOf } from '../../core/test/support/connections.js';
import { temporaryFolder } from '../../core/test/support/folders.js';
import { startClient, startServer } from './support.js';

/** A member that is a plain connection. */
async function joinAs(port: number, name: string) {
  const connection = connect(port, HOST);
  onTestFinished(() => connection.destroy());
  const events: { kind: string; name: string }[] = [];
  await connection.call('join', name);
  const subscription = subscribe<(typeof events)[0]>(connection, 'room');
  await subscription.ready();
  (async () => {
    for await (const event of subscription) if (event.name !== name) events.push(event);
  })().catch(() => {});
  return { connection, events };
}

test('two users talk, rename, list each other and leave', async () => {
  const { port } = await startServer();
  const alice = await startClient(port, 'alice');
  const bob = await startClient(port, 'ALICE');
  await alice.sees('* ALICE2 joined');
  bob.types('/name Alice\n/name no good\n/name bob\n/users\n/what\n/help\nhello\x07 @alice\u202e\n');
  for (const text of ['is taken', 'A name is', 'You are now bob', 'Here now: alice, bob', 'no command /what', '/send'])
    await bob.sees(text);
  await alice.sees('* ALICE2 is now bob\nbob> hello\\u0007 @alice\\u202e\n');
  bob.types('/quit\n');
  await alice.sees('* bob left');
  alice.child.stdin.end();
  expect([await bob.exited, await alice.exited]).toEqual([0, 0]);
});

test('on a terminal, mentions are highlighted and completed, and typing survives an incoming line', async () => {
  const { port } = await startServer();
  const bob = await joinAs(port, 'bob');
  const alice = await startClient(port, 'alice', { terminal: true });
  alice.types('hi @b');
  await alice.sees('hi @b');
  await bob.connection.call('say', '@Alice, @carol, a@b \x1b[2J');
  await alice.sees('\x1b[1;30;43m@Alice\x1b[0m, \x1b[36m@carol\x1b[0m, a@b \\u001b[2J\n');
  await alice.sees('hi @b');
  alice.types('\t');
  await alice.sees('ob ');
  alice.types('there\r');
  await until(() => bob.events.length === 2);
  expect(bob.events[1]).toEqual({ kind: 'said', name: 'alice', text: 'hi @bob there' });
  alice.types('\x03');
  expect(await alice.exited).toBe(0);
});

test('a file is shared with progress, and saved only on request and only once', async () => {
  const { port } = await startServer();
  const [alice, bob] = await Promise.all([startClient(port, 'alice', { terminal: true }), startClient(port, 'bob')]);
  const bytes = randomBytes(3_000_000);
  writeFileSync(join(alice.cwd, 'my photo.jpg'), bytes);
  alice.types('/send absent\r');
  await alice.sees('ENOENT');
  alice.types("/send 'my photo.jpg'\r");
  await alice.sees('[sending ');
  await alice.sees('You shared');
  const [get] = await until(() => /(?<=alice shared my photo.jpg \(3.0 MB\).*)\/get \w+\n/.exec(bob.output.stdout));
  bob.types(get);
  await bob.sees('Saved ');
  expect(readFileSync(join(bob.cwd, 'chat-downloads/my photo.jpg')).equals(bytes)).toBe(true);
  bob.types(get);
  await bob.sees('already exists');
});

test('a client reconnects over TLS under its name, and then sends what was typed meanwhile', async () => {
  const { ca, issue } = await createAuthority();
  const folder = temporaryFolder();
  const [trust, ...identity] = Object.entries({ ca, ...(await issue()) }).map(([name, pem]) => {
    writeFileSync(join(folder, name), pem);
    return `--${name}=${join(folder, name)}`;
  });
  const server = await startServer(0, ...identity);
  const alice = await startClient(server.port, 'guest', { args: [trust] });
  alice.types('/name alice\n');
  await alice.sees('You are now alice');
  server.child.kill('SIGINT');
  await alice.sees('Reconnecting');
  alice.types('/users\n');
  expect(await server.exited).toBe(0);
  await startServer(server.port, ...identity);
  await alice.sees('You joined as alice');
  await alice.sees('Here now: alice');
});

test('a stalled client does not keep any line from the others', async () => {
  const { port } = await startServer();
  const sockets: net.Socket[] = [];
  const proxy = net.createServer((client) => {
    const upstream = net.connect(port, HOST);
    sockets.push(upstream, client);
    client.pipe(upstream).pipe(client);
  });
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    proxy.close();
  });
  await new Promise<void>((resolve) => proxy.listen(0, HOST, resolve));
  await joinAs(portOf(proxy), 'stalled');
  for (const socket of sockets) socket.on('error', () => {});
  sockets[0].unpipe();

  const [talker, listener] = [await joinAs(port, 'talker'), await joinAs(port, 'listener')];
  // Well past what the kernel and the server will hold for the stalled one.
  for (let round = 0; round < 80; round++) {
    await Promise.all(Array.from({ length: 50 }, () => talker.connection.call('say', 'x'.repeat(4000))));
  }
  await expect.poll(() => listener.events.length, { timeout: 20_000 }).toBe(80 * 50);
});

test('the server refuses bad requests, and says why', async () => {
  const { port } = await startServer();
  const stranger = connect(port, HOST);
  onTestFinished(() => stranger.destroy());
  await expect(stranger.call('say', 'hi')).rejects.toMatchObject({ code: 'NOT_JOINED' });
  await expect(subscribe(stranger, 'room').ready()).rejects.toMatchObject({ code: 'NOT_JOINED' });
  await expect(stranger.call('join', { name: 1 })).rejects.toMatchObject({ code: 'BAD_NAME' });
  const { connection } = await joinAs(port, 'bob');
  await expect(connection.call('say', 'x'.repeat(4001))).rejects.toMatchObject({ code: 'BAD_LINE' });
  await expect(connection.call('download', '../x')).rejects.toMatchObject({ code: 'NO_FILE' });
  const nested = Draft.for('upload').files([FileTransfer.buffer('x', 'a/b')]);
  await expect(connection.send(nested()).response()).rejects.toMatchObject({ code: 'BAD_FILE' });
});
