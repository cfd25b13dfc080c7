import fs from 'node:fs';
import { join } from 'node:path';
import { connect, createPool, MessageHandler } from 'sockety';
import { type EntryResult, FileReceiver, type Progress, sendFiles } from 'sockety/files';
import { expect, onTestFinished, test, vi } from 'vitest';
import { dial, HOST, serve } from '../support/connections.js';
import { temporaryFolder } from '../support/folders.js';
import { codeOf, failureOf, MiB, never, noise } from '../support/traffic.js';
import { differences, failuresOf, folderWith, list, modeOf, read, startReceiver } from './support.js';

async function sentOnce() {
  const from = folderWith({ 'app/small': 'one', 'app/large': noise(MiB), 'app/sub/still': 'x' });
  const app = join(from, 'app');
  const careful = await startReceiver();
  await careful.send(app);
  /** Other bytes of the same length. */
  const rewrite = (name: string, keepTime: boolean) => {
    const { size, mtimeMs } = fs.statSync(join(app, name));
    fs.writeFileSync(join(app, name), Buffer.alloc(size, 'z'));
    fs.utimesSync(join(app, name), 0, mtimeMs / 1000 + (keepTime ? 0 : 0.001));
  };
  return { from, app, rewrite, careful, out: careful.out, bold: await startReceiver({ overwrite: true }, careful.out) };
}

test('only what changed is sent, and only with overwrite', async () => {
  const { from, app, out, rewrite, careful, bold } = await sentOnce();
  rewrite('small', false);
  rewrite('large', false);
  fs.writeFileSync(join(app, 'sub/new'), 'new');
  expect(await failuresOf(careful.send(app))).toEqual(
    ['large', 'small'].map((name) => `FILE_EXISTS "app/${name}" already exists, and overwriting was not asked for`),
  );
  expect(differences(from, out)).toEqual(['app/large', 'app/small']);
  expect(await bold.send(app)).toMatchObject({ copied: 2, unchanged: 2, movedBytes: MiB + 3 });
  expect(differences(from, out)).toEqual([]);
});

test('checksum goes by content: it finds a hidden change, and passes over a new time', async () => {
  const { from, app, out, rewrite, careful, bold } = await sentOnce();
  rewrite('small', true);
  rewrite('large', true);
  fs.utimesSync(join(app, 'sub/still'), 5, 5);
  expect(await failuresOf(careful.send(app, { checksum: true }))).toHaveLength(2);
  expect(await bold.send(app, { checksum: true })).toMatchObject({ copied: 2, unchanged: 1 });
  expect(differences(from, out)).toEqual([]);
});

test('a new mode alone arrives without the bytes', async () => {
  const { app, out, careful } = await sentOnce();
  fs.chmodSync(join(app, 'small'), 0o755);
  fs.chmodSync(join(app, 'large'), 0o600);
  expect(await careful.send(app)).toMatchObject({ unchanged: 3, movedBytes: 0 });
  expect([modeOf(out, 'app/small'), modeOf(out, 'app/large')]).toEqual(['755', '600']);
});

test('a time that the disk has rounded is the same time, and only there', async () => {
  const [from, out] = [folderWith({ a: 'one' }), folderWith({ a: 'one' })];
  fs.utimesSync(join(from, 'a'), 1e9 + 1.5, 1e9 + 1.5);
  fs.utimesSync(join(out, 'a'), 1e9, 1e9);
  const { send } = await startReceiver({}, out);
  const { lstatSync } = fs;
  let ctimeMs = 1e12 + 0.25;
  const spy = vi.spyOn(fs, 'lstatSync').mockImplementation((path, options) => {
    const stats = lstatSync(path, options);
    return path === join(out, 'a') ? Object.assign(stats as fs.Stats, { ctimeMs }) : stats;
  });
  onTestFinished(() => spy.mockRestore());
  expect(await codeOf(send(join(from, 'a')))).toBe('FILE_EXISTS');
  ctimeMs = 1e12;
  expect(await send(join(from, 'a'))).toMatchObject({ unchanged: 1 });
});

test('a dry run says what would move, and changes nothing', async () => {
  const { app, out, rewrite, careful, bold } = await sentOnce();
  rewrite('large', false);
  fs.chmodSync(join(app, 'small'), 0o600);
  fs.mkdirSync(join(app, 'new/deep'), { recursive: true });
  fs.writeFileSync(join(app, 'new/deep/file'), 'x');
  fs.symlinkSync('small', join(app, 'link'));
  const stamps = () => ['', ...list(out)].map((name) => [name, fs.lstatSync(join(out, name)).ctimeMs]);
  const before = stamps();
  const moved: string[] = [];
  const onEntry = ({ state, name }: EntryResult) => state === 'copied' && moved.push(name);
  expect(await bold.send(app, { dryRun: true, links: true, onEntry })).toMatchObject({ copied: 3, movedBytes: 0 });
  expect(moved.sort()).toEqual(['app/large', 'app/link', 'app/new', 'app/new/deep', 'app/new/deep/file']);
  expect(await codeOf(careful.send(app, { dryRun: true, links: true }))).toBe('FILE_EXISTS');
  expect([stamps(), bold.transfers]).toEqual([before, []]);
});

test('a file does not replace a folder, nor a folder a file', async () => {
  const [from, out] = [folderWith({ 'app/a': 'x', 'app/b/c': 'x' }), folderWith({ 'app/a/kept': 'y', 'app/b': 'y' })];
  const { send } = await startReceiver({ overwrite: true }, out);
  expect(await failuresOf(send(join(from, 'app')))).toHaveLength(3);
  expect([read(out, 'app/a/kept'), read(out, 'app/b')]).toEqual(['y', 'y']);
});

test('a folder can be sent to a receiver that saves inside it', async () => {
  const from = folderWith({ 'app/file': 'x', 'app/z/old': 'y' });
  const { send, out } = await startReceiver({}, join(from, 'app/z'));
  await send(join(from, 'app'));
  expect(list(out)).toEqual(['app', 'app/file', 'app/z', 'app/z/old', 'old']);
});

test('progress rises to the totals at both ends', async () => {
  const many = Object.fromEntries(Array.from({ length: 400 }, (_, i) => [`app/${i % 7}/${i}`, 'x']));
  const from = folderWith({ ...many, 'app/large': noise(3 * MiB) });
  const { send, receiver } = await startReceiver();
  const [sent, received]: Progress[][] = [[], []];
  receiver.on('transfer', (transfer) => transfer.on('progress', (progress) => received.push(progress)));
  await send(join(from, 'app'), { onProgress: (progress) => sent.push(progress) });
  const bytes = 3 * MiB + 400;
  for (const seen of [sent, received]) {
    expect(seen.at(-1)).toEqual({ files: 401, totalFiles: 401, bytes, totalBytes: bytes, movedBytes: bytes });
    expect(seen.map((each) => each.bytes)).toEqual(seen.map((each) => each.bytes).sort((a, b) => a - b));
    expect(seen.some((each) => each.bytes > 400 && each.bytes < 3 * MiB)).toBe(true);
  }
});

test('one connection carries transfers at once, behind a guard, and stays open', async () => {
  const from = folderWith({ 'a/large': noise(MiB), 'b/large': noise(MiB) });
  const out = join(temporaryFolder(), 'new/folder');
  const receiver = new FileReceiver(out);
  onTestFinished(() => receiver.close());
  let allowed = false;
  const { port } = await serve(new MessageHandler().use(() => (allowed ? undefined : 3)).use(receiver.handler));
  const connection = dial(port);
  expect(await codeOf(sendFiles(connection, join(from, 'a')))).toBe('UNAUTHORIZED');
  allowed = true;
  await Promise.all(['a', 'b'].map((name) => sendFiles(connection, join(from, name))));
  expect([differences(from, out), connection.state]).toEqual([[], 'open']);
});

test('a listener that throws stops the transfer, at either end', async () => {
  const from = folderWith({ large: noise(2 * MiB) });
  const { send, receiver, transfers } = await startReceiver();
  const error = new Error('Mine');
  const listener = ({ movedBytes }: Progress) => {
    if (movedBytes > 0) throw error;
  };
  expect(await failureOf(send(join(from, 'large'), { onProgress: listener }))).toBe(error);
  receiver.on('transfer', (transfer) => transfer.on('progress', listener));
  expect(await codeOf(send(join(from, 'large')))).toBe('CANCELLED');
  expect((await failureOf(transfers[1].finished)).cause).toBe(error);
});

test('a signal stops a transfer that waits for its connection', async () => {
  const stop = new AbortController();
  const slow = () => {
    stop.abort();
    return never();
  };
  expect(await codeOf(sendFiles(slow, folderWith({}), { signal: stop.signal }))).toBe('CANCELLED');
  expect(await codeOf(sendFiles(slow, folderWith({}), { signal: stop.signal }))).toBe('CANCELLED');
});

test('a wrong call is refused before anything is sent', async () => {
  const from = folderWith({ a: '' });
  const to = vi.fn(() => connect(1, HOST));
  const pool = createPool([`unix:${from}/none`]);
  onTestFinished(() => pool.destroy());
  const calls = [
    sendFiles(to, from, { dryrun: true } as never),
    sendFiles(to, from, { dryRun: 'yes' } as never),
    sendFiles(to, from, { retryFor: -1 }),
    sendFiles(to, [5] as never),
    sendFiles(to, join(from, 'none')),
    sendFiles(to, '/'),
    sendFiles(pool as never, from),
  ];
  expect([await Promise.all(calls.map(codeOf)), to.mock.calls]).toEqual([calls.map(() => 'MISUSE'), []]);
  expect(() => new FileReceiver('')).toThrow(/needs the path/);
  expect(() => new FileReceiver(from, { overwrite: 'no' } as never)).toThrow(/true or false/);
});
