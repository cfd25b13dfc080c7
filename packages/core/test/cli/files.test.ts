import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { differences, folderWith, keptBytes, list, partsIn, read, startLink } from '../files/support.js';
import { createAuthority } from '../support/certificates.js';
import { runCommand, startCommand, startListener, until } from '../support/command.js';
import { temporaryFolder } from '../support/folders.js';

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
  expect(differences(cwd, out)).toEqual([]);
  expect(readFileSync(join(out, 'large')).equals(large)).toBe(true);
  for (const [name, text] of Object.entries(many)) expect(read(out, name)).toBe(text);
  expect(await receiver.exited).toBe(0);
  expect(receiver.output.stdout).toContain(`${out}/tree/é\\u001b[2J\\u000a\n`);
});

test('a file that exists is kept, and fails both ends, unless --overwrite is given', async () => {
  const cwd = folderWith({ a: 'new', b: 'new', large: Buffer.alloc(3_000_000) });
  const out = folderWith({ a: 'older', large: 'old' });
  const careful = await receive(out, '--once');
  const sent = await runCommand(['send', careful.address, 'a', 'b', 'large'], { cwd });
  expect(sent).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/"large" already exists.*2 files were not saved.*"a" already exists/s),
  });
  expect([await careful.exited, read(out, 'a'), read(out, 'b'), read(out, 'large')]).toEqual([
    1,
    'older',
    'new',
    'old',
  ]);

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

test('--dry-run lists what would move, and the same command again succeeds', async () => {
  const cwd = folderWith({ 'tree/file': 'x' });
  mkdirSync(join(cwd, 'tree/empty'));
  symlinkSync('file', join(cwd, 'tree/link'));
  const out = temporaryFolder();
  const { address } = await receive(out, '--sync');
  const send = (...options: string[]) => runCommand(['send', address, 'tree', '--links', ...options], { cwd });
  const dry = await send('--dry-run');
  expect([dry.code, dry.stderr, list(out)]).toEqual([0, 'Would send 2 files, 1 B\n', []]);
  expect(dry.stdout.split('\n').sort()).toEqual(['', 'tree/empty/', 'tree/file', 'tree/link']);
  expect(await send()).toMatchObject({ code: 0 });
  utimesSync(join(cwd, 'tree/file'), 5, 5);
  expect(await send('--checksum')).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/^Sent 0 .*; 2 already there/),
  });
  expect(differences(cwd, out)).toEqual([]);
});

/** A transfer that cannot finish, because a link passes only its first megabytes. */
async function stuckTransfer(sending: string[], receiving: string[] = []) {
  const [cwd, out] = [folderWith({ large: randomBytes(3_000_000) }), temporaryFolder()];
  const receiver = await receive(out, '--once', ...receiving);
  const link = await startLink(Number(new URL(receiver.address).port));
  void link.holdAfter(2_000_000);
  const sender = startCommand(['send', `:${link.port}`, 'large', ...sending], { cwd });
  await until(() => keptBytes(out) > 1_900_000);
  return { sender, receiver, link, cwd, out };
}

test.each([
  ['sender', 'SIGINT', 130, 1],
  ['sender', 'SIGKILL', null, 1],
  ['receiver', 'SIGINT', 3, 130],
  ['receiver', 'SIGKILL', 3, null],
] as const)(
  'when the %s gets %s, the same command sends only the rest',
  async (end, signal, senderCode, receiverCode) => {
    const transfer = await stuckTransfer(['--retry=0']);
    const { cwd, out, link } = transfer;
    transfer[end].child.kill(signal);
    await transfer[end].exited;
    link.cut();
    expect([await transfer.sender.exited, await transfer.receiver.exited]).toEqual([senderCode, receiverCode]);
    expect([list(out), partsIn(out).length]).toEqual([partsIn(out), 1]);
    const again = await runCommand(['send', (await receive(out)).address, 'large'], { cwd });
    expect([again.code, again.stderr, differences(cwd, out)]).toEqual([
      0,
      expect.stringMatching(/^Sent 1 file, 1.2 MB/),
      [],
    ]);
  },
);

test('--once waits for a sender that has lost its connection', async () => {
  const { sender, receiver, link, cwd, out } = await stuckTransfer([]);
  link.cut();
  link.release();
  expect([await sender.exited, await receiver.exited, differences(cwd, out)]).toEqual([0, 0, []]);
  expect(sender.output.stderr).toContain('Trying again');
});

test.each(['sender', 'receiver'])('the --timeout of the %s ends a transfer, retries included', async (end) => {
  const timeout = (whose: string) => (whose === end ? ['--timeout=500ms'] : []);
  const { address } = await receive(temporaryFolder(), ...timeout('receiver'));
  const link = await startLink(Number(new URL(address).port));
  // Every connection stalls in the middle of the file, and is then cut.
  const stall = async () => {
    await link.holdAfter(100_000);
    link.cut();
    void stall();
  };
  void stall();
  const cwd = folderWith({ large: randomBytes(1_000_000) });
  const sent = await runCommand(['send', `:${link.port}`, 'large', '--retry=25s', ...timeout('sender')], { cwd });
  expect(sent).toMatchObject({ code: 4, stderr: expect.stringContaining('500 ms') });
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
  await runCommand(['send', receiver.address, 'file', '--retry=0'], { cwd: folderWith({ file: 'x' }) });
  expect(await receiver.exited).toBe(0);
  expect(receiver.output.stderr).not.toContain('EPIPE');
});

test('a Unix socket works, and is removed afterwards', async () => {
  const cwd = folderWith({ file: 'x' });
  const receiver = await startListener(['receive', 'unix:files.sock', '--out=out', '--once'], { cwd });
  expect(await runCommand(['send', receiver.address, 'file'], { cwd })).toMatchObject({ code: 0 });
  expect([await receiver.exited, list(cwd)]).toEqual([0, ['file', 'out', 'out/file']]);
});
