import { randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import net from 'node:net';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createAuthority } from '../support/certificates.js';
import { runCommand, startCommand, startListener, until } from '../support/command.js';
import { HOST, portOf } from '../support/connections.js';
import { temporaryFolder } from '../support/folders.js';

function folderWith(files: Record<string, string | Buffer>) {
  const folder = temporaryFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

const list = (folder: string) => readdirSync(folder, { recursive: true }).sort();
const read = (...path: string[]) => readFileSync(join(...path), 'utf8');
const receive = (out: string, ...options: string[]) => startListener(['receive', ':0', '--out', out, ...options]);

test('files and folders arrive whole, over several messages, with empty ones and odd names', async () => {
  const large = randomBytes(3_000_000);
  const many = Object.fromEntries(Array.from({ length: 501 }, (_, i) => [`tree/many/${i}`, `file ${i}`]));
  const cwd = folderWith({ ...many, large, 'tree/empty file': '', 'tree/é\x1b[2J\n': 'odd' });
  mkdirSync(join(cwd, 'tree/a/b'), { recursive: true });
  const out = join(temporaryFolder(), 'new');
  const receiver = await receive(out, '--once');
  expect(receiver.address).toMatch(/^tcp:\/\/127\.0\.0\.1:/);
  // A ping is not the one transfer.
  expect(await runCommand(['ping', receiver.address])).toMatchObject({ code: 0 });

  const sent = await runCommand(['send', receiver.address, 'tree/', 'large'], { cwd });
  expect(sent).toEqual({
    code: 0,
    stdout: '',
    stderr: expect.stringMatching(/^Sent 504 files, 3\.0 MB in .*B\/s\)\n$/),
  });
  expect(list(out)).toEqual(list(cwd));
  expect(readFileSync(join(out, 'large')).equals(large)).toBe(true);
  for (const [name, text] of Object.entries(many)) expect(read(out, name)).toBe(text);
  expect(await receiver.exited).toBe(0);
  expect(receiver.output.stdout).toContain(`${out}/tree/é\\u001b[2J\\u000a\n`);
});

test('a file that exists is kept, and fails both ends, unless --overwrite is given', async () => {
  const cwd = folderWith({ a: 'new', b: 'new', large: Buffer.alloc(3_000_000) });
  const out = folderWith({ a: 'old', large: 'old' });
  const careful = await receive(out, '--once');
  const sent = await runCommand(['send', careful.address, 'a', 'b', 'large'], { cwd });
  expect(sent).toMatchObject({ code: 1, stderr: expect.stringMatching(/2 files were not saved.*"a" already exists/) });
  expect([await careful.exited, read(out, 'a'), read(out, 'b'), read(out, 'large')]).toEqual([1, 'old', 'new', 'old']);

  const bold = await receive(out, '--overwrite');
  expect(await runCommand(['send', bold.address, 'a'], { cwd })).toMatchObject({ code: 0 });
  expect([list(out), read(out, 'a')]).toEqual([['a', 'b', 'large'], 'new']);
  bold.child.kill('SIGINT');
  expect(await bold.exited).toBe(0);
});

test('nothing is written through a link in the folder', async () => {
  const cwd = folderWith({ 'linked/file': 'x', target: 'new' });
  mkdirSync(join(cwd, 'linked/empty'));
  const [out, outside] = [temporaryFolder(), folderWith({ target: 'old' })];
  symlinkSync(outside, join(out, 'linked'));
  symlinkSync(join(outside, 'target'), join(out, 'target'));
  const { address } = await receive(out, '--overwrite');
  const sent = await runCommand(['send', address, 'linked', 'target'], { cwd });
  expect(sent).toMatchObject({ code: 1, stderr: expect.stringContaining('"linked" is a link') });
  expect([list(outside), read(outside, 'target')]).toEqual([['target'], 'old']);
});

test('a link is followed if it is named, and otherwise left out and reported', async () => {
  const cwd = folderWith({ 'tree/file': 'x', private: 'y' });
  symlinkSync('../private', join(cwd, 'tree/link'));
  symlinkSync('private', join(cwd, 'named'));
  const out = temporaryFolder();
  const { address } = await receive(out, '--overwrite');
  const sent = await runCommand(['send', address, 'tree', 'named'], { cwd });
  expect(sent).toMatchObject({ code: 1, stderr: expect.stringContaining('Skipping tree/link') });
  expect([list(out), read(out, 'named')]).toEqual([['named', 'tree', 'tree/file'], 'y']);
  expect(await runCommand(['send', address, 'tree', '--skip-links'], { cwd })).toMatchObject({ code: 0 });
});

test.each([
  [['a/x', 'absent'], 'Cannot send absent'],
  [['a/x', 'b/x'], 'Both a/x and b/x would arrive as "x"'],
])('%j is refused before connecting', async (paths, cause) => {
  const sent = await runCommand(['send', 'unix:absent', ...paths], { cwd: folderWith({ 'a/x': '', 'b/x': '' }) });
  expect(sent).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
});

/** A transfer that cannot finish, because a proxy passes only its first megabyte. */
async function stuckTransfer() {
  const [cwd, out] = [folderWith({ large: '' }), temporaryFolder()];
  truncateSync(join(cwd, 'large'), 100_000_000);
  const receiver = await receive(out, '--once');
  const proxy = net.createServer((client) => {
    const upstream = net.connect(Number(new URL(receiver.address).port), HOST);
    client.on('data', (chunk) => client.bytesRead < 1e6 && upstream.write(chunk));
    upstream.pipe(client);
    for (const socket of [client, upstream]) {
      socket.on('error', () => {}).on('close', () => [client.destroy(), upstream.destroy()]);
    }
  });
  onTestFinished(() => void proxy.close());
  await new Promise<void>((resolve) => proxy.listen(0, HOST, resolve));
  const sender = startCommand(['send', `:${portOf(proxy)}`, 'large'], { cwd });
  await until(() => list(out).length);
  expect(list(out)).not.toContain('large');
  return { sender, receiver, out };
}

test.each([
  ['sender', 'SIGINT', 130, 1],
  ['sender', 'SIGKILL', null, 1],
  ['receiver', 'SIGINT', 3, 130],
] as const)('nothing is left when the %s gets %s', async (end, signal, senderCode, receiverCode) => {
  const transfer = await stuckTransfer();
  transfer[end].child.kill(signal);
  expect([await transfer.sender.exited, await transfer.receiver.exited]).toEqual([senderCode, receiverCode]);
  expect(list(transfer.out)).toEqual([]);
  expect(transfer.receiver.output.stderr).toMatch(
    /^Listening.*\nReceived 0 files.*\n(sockety: The transfer was cut off.*\n)?$/,
  );
});

test('a receiver can require a client certificate and a token', async () => {
  const { ca, issue } = await createAuthority();
  const cwd = folderWith({ ca, ...(await issue()), file: 'x' });
  const [trust, identity, token] = [['--ca=ca'], ['--cert=cert', '--key=key'], ['--token=secret']];
  const { address } = await startListener(['receive', ':0', '--out=out', ...trust, ...identity, ...token], { cwd });
  const send = async (...options: string[]) => (await runCommand(['send', address, 'file', ...options], { cwd })).code;
  expect([await send(...trust, ...token), await send(...trust, ...identity)]).toEqual([3, 5]);
  expect(list(join(cwd, 'out'))).toEqual([]);
  expect([await send(...trust, ...identity, ...token), read(cwd, 'out/file')]).toEqual([0, 'x']);
});

test('a receiver whose output is closed ends quietly', async () => {
  const receiver = await receive(temporaryFolder());
  receiver.child.stdout.destroy();
  await runCommand(['send', receiver.address, 'file'], { cwd: folderWith({ file: 'x' }) });
  expect(await receiver.exited).toBe(0);
  expect(receiver.output.stderr).not.toContain('EPIPE');
});

test('a Unix socket works, and is removed afterwards', async () => {
  const cwd = folderWith({ file: 'x' });
  const receiver = await startListener(['receive', 'unix:files.sock', '--out=out', '--once'], { cwd });
  expect(await runCommand(['send', receiver.address, 'file'], { cwd })).toMatchObject({ code: 0 });
  expect([await receiver.exited, list(cwd)]).toEqual([0, ['file', 'out', 'out/file']]);
});
