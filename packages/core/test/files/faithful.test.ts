import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { temporaryFolder } from '../support/folders.js';
import { startScript } from '../support/processes.js';
import { eventually, KiB, MiB, noise } from '../support/traffic.js';
import {
  differences,
  failuresOf,
  folderWith,
  list,
  modeOf,
  partsIn,
  pretendPlatform,
  read,
  startLink,
  startReceiver,
} from './support.js';

test.each([false, true])('bytes, modes and times arrive, for folders too (sync: %s)', async (sync) => {
  const sizes = [0, 1, 256 * KiB, 256 * KiB + 1, 2 * MiB + 5];
  const from = folderWith({
    ...Object.fromEntries(sizes.map((size) => [`app/sizes/${size}`, noise(size)])),
    'app/run.sh': 'true',
    'app/keys/private': 'secret',
    'app/é 한😀\\ \ufffd': 'odd',
    [`app/${'n'.repeat(255)}`]: noise(300 * KiB),
  });
  const at = (name: string) => join(from, 'app', name);
  fs.mkdirSync(at('empty/inner'), { recursive: true });
  const modes = {
    'run.sh': 0o755,
    'keys/private': 0o600,
    keys: 0o700,
    empty: 0o1777,
    'sizes/1': 0o444,
    'sizes/262145': 0o666,
  };
  for (const [name, mode] of Object.entries(modes)) fs.chmodSync(at(name), mode);
  const times = { 'run.sh': 1e12, keys: 1_234_567_890_123, 'sizes/0': 0, 'sizes/1': -86_400_500 };
  for (const [name, time] of Object.entries(times)) fs.utimesSync(at(name), new Date(time), new Date(time));

  const { send, out, transfers } = await startReceiver({ sync });
  const report = await send(at(''));
  expect(differences(from, out)).toEqual([]);
  expect(fs.statSync(join(out, 'app/run.sh')).mtimeMs).toBe(1e12);
  expect(report).toMatchObject({ copied: 9, unchanged: 0, failures: [] });
  expect(await transfers[0].finished).toEqual(report);
  expect(await send(at(''))).toEqual({ copied: 0, unchanged: 9, movedBytes: 0, failures: [] });
});

const manyIn = (folder: string) => Object.fromEntries(Array.from({ length: 40 }, (_, i) => [`${folder}/${i}`, `${i}`]));

test('new folders of many small files arrive the same, and spare a file that came meanwhile', async () => {
  const from = folderWith({ ...manyIn('app/a'), ...manyIn('app/b'), ...manyIn('app/c') });
  fs.chmodSync(join(from, 'app/a'), 0o750);
  fs.chmodSync(join(from, 'app/a/7'), 0o777);
  fs.symlinkSync('7', join(from, 'app/b/link'));
  const { send, out, receiver } = await startReceiver();
  receiver.on('transfer', (transfer) =>
    transfer.on('entry', ({ name }) => name === 'app/c' && fs.writeFileSync(join(out, 'app/c/7'), 'theirs')),
  );
  expect(await failuresOf(send(join(from, 'app'), { links: true }))).toEqual([
    expect.stringMatching(/^FILE_EXISTS "app\/c\/7"/),
  ]);
  expect([differences(from, out), read(out, 'app/c/7')]).toEqual([['app/c/7'], 'theirs']);
});

test('setuid and setgid never arrive', async () => {
  const from = folderWith({ 'app/small': 'x', 'app/large': noise(MiB) });
  for (const name of ['app', 'app/small', 'app/large']) fs.chmodSync(join(from, name), 0o6755);
  const { send, out } = await startReceiver();
  await send(join(from, 'app'));
  expect(list(out).map((name) => modeOf(out, name))).toEqual(['755', '755', '755']);
});

test('while a file is written, nobody more can read it, and it does not have its name', async () => {
  const from = folderWith({ 'app/large': noise(3 * MiB) });
  fs.chmodSync(join(from, 'app'), 0o750);
  const { send, out, port } = await startReceiver();
  const link = await startLink(port);
  void link.holdAfter(MiB);
  const sending = send(join(from, 'app'), {}, link.port);
  await eventually(() => expect(partsIn(out)).toHaveLength(1));
  expect([modeOf(out, partsIn(out)[0]), modeOf(out, 'app')]).toEqual(['600', '750']);
  expect(list(out)).not.toContain('app/large');
  link.release();
  await sending;
  expect(differences(from, out)).toEqual([]);
});

test.each([
  [0o600, 0o644, '600'],
  [0o400, 0o666, '400'],
  [0o640, 0o755, '750'],
  [0o644, 0o755, '755'],
  [0o666, 0o600, '600'],
])('overwriting mode %i with mode %i lets in nobody new', async (old, mode, expected) => {
  const from = folderWith({ small: 'new!', large: noise(MiB) });
  const out = folderWith({ small: 'old', large: 'old' });
  for (const name of list(from)) {
    fs.chmodSync(join(from, name), mode);
    fs.chmodSync(join(out, name), old);
  }
  const { send } = await startReceiver({ overwrite: true }, out);
  // The second time, both are there already.
  for (let i = 0; i < 2; i++) {
    const flagged: boolean[] = [];
    await send([join(from, 'small'), join(from, 'large')], {
      onEntry: (result) => flagged.push('modeDiffers' in result),
    });
    expect([read(out, 'small'), modeOf(out, 'small'), modeOf(out, 'large')]).toEqual(['new!', expected, expected]);
    expect(flagged).toEqual(Array(2).fill(expected !== mode.toString(8)));
  }
});

test('what Windows sends is not writable by everyone', async () => {
  const from = folderWith({ 'app/file': 'x' });
  for (const name of ['app', 'app/file']) fs.chmodSync(join(from, name), 0o777);
  const { send, out } = await startReceiver();
  pretendPlatform('win32');
  await send(join(from, 'app'));
  expect([modeOf(out, 'app'), modeOf(out, 'app/file')]).toEqual(['755', '644']);
});

test('a folder that exists is narrowed and never widened', async () => {
  const [from, out] = [0, 1].map(() => folderWith({ 'app/open/file': '', 'app/shut/file': '' }));
  fs.chmodSync(join(from, 'app/open'), 0o700);
  fs.chmodSync(join(out, 'app/shut'), 0o2700);
  await (await startReceiver({ overwrite: true }, out)).send(join(from, 'app'));
  expect([modeOf(out, 'app/open'), modeOf(out, 'app/shut')]).toEqual(['700', '2700']);
});

test.runIf(process.getuid?.() === 0)('an overwritten file keeps its group, and owners do not travel', async () => {
  const [from, out] = [folderWith({ a: 'new!', b: 'b' }), folderWith({ a: 'old' })];
  for (const name of ['a', 'b']) fs.chownSync(join(from, name), 111, 111);
  fs.chownSync(join(out, 'a'), 0, 222);
  await (await startReceiver({ overwrite: true }, out)).send([join(from, 'a'), join(from, 'b')]);
  expect(['a', 'b'].map((name) => fs.statSync(join(out, name)))).toMatchObject([
    { uid: 0, gid: 222 },
    { uid: 0, gid: 0 },
  ]);
});

test('links that stay inside are copied on request, and no others', async () => {
  const from = folderWith({ 'app/lib/file': 'x', secret: 'y' });
  const app = join(from, 'app');
  const links = {
    'lib/up': '..',
    folder: 'lib',
    'lib/file-link': './../lib/file',
    dangling: 'lib/none',
    absolute: join(app, 'lib/file'),
    winding: 'lib/../lib/file',
    out: '../secret',
    'out-absolute': join(from, 'secret'),
    'out-by-link': 'lib/up/../secret',
    'out-to-link': 'out',
    'out-dangling': '../none',
  };
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, join(app, name));
  const { send, out } = await startReceiver();
  const failures = await failuresOf(send(app, { links: true }));
  expect(failures).toEqual(Array(5).fill(expect.stringMatching(/^UNSUPPORTED "app\/out.*leads out of the folder$/)));
  const copied = list(out).filter((name) => fs.lstatSync(join(out, name)).isSymbolicLink());
  expect(Object.fromEntries(copied.map((name) => [name.slice(4), fs.readlinkSync(join(out, name))]))).toEqual({
    'lib/up': '..',
    folder: 'lib',
    'lib/file-link': './../lib/file',
    dangling: 'lib/none',
    absolute: 'lib/file',
    winding: 'lib/file',
  });
  expect(await send(app, { links: true, skipLinks: true })).toMatchObject({ copied: 0, unchanged: 7 });

  fs.rmSync(join(app, 'folder'));
  fs.symlinkSync('lib/file', join(app, 'folder'));
  expect(await failuresOf(send(app, { links: true, skipLinks: true }))).toEqual([
    expect.stringMatching(/^FILE_EXISTS/),
  ]);
  await (await startReceiver({ overwrite: true }, out)).send(app, { links: true, skipLinks: true });
  expect(read(out, 'app/folder')).toBe('x');
});

test.runIf(process.platform === 'linux')(
  'what cannot be sent is named with its cause, and the rest arrives',
  async () => {
    const from = folderWith({ 'app/good': 'x', 'app/sub/good': 'y', 'app/gone': 'z' });
    const app = join(from, 'app');
    fs.writeFileSync(Buffer.from(`${app}/caf\xe9`, 'latin1'), '');
    execFileSync('mkfifo', [join(app, 'pipe')]);
    const { send, out, transfers } = await startReceiver();
    const onSkip = () => fs.rmSync(join(app, 'gone'));
    expect(await failuresOf(send(app, { onSkip }))).toEqual([
      'BAD_FILE_NAME "app/caf%E9" could not be sent: its name is not UTF-8',
      'SOURCE_FAILED "app/gone" could not be sent: no such file or directory (ENOENT)',
      'UNSUPPORTED "app/pipe" could not be sent: it is a device, a pipe or a socket',
    ]);
    expect(list(out)).toEqual(['app', 'app/good', 'app/sub', 'app/sub/good']);
    await expect(transfers[0].finished).rejects.toThrow(/caf%E9/);
  },
);

test('an ordinary user sends into read-only folders again, and is told what may not be read', async () => {
  const folder = temporaryFolder();
  fs.chmodSync(folder, 0o777);
  const script = startScript(`
    import fs from 'node:fs';
    import { connect, createServer } from 'sockety';
    import { FileReceiver, sendFiles } from 'sockety/files';
    process.chdir(${JSON.stringify(folder)});
    if (process.getuid() === 0) { process.setgid(65534); process.setuid(65534); }
    for (const name of ['app/fixed', 'app/shut']) fs.mkdirSync(name, { recursive: true });
    for (const size of [1, 1e6]) fs.writeFileSync('app/shut' + size, Buffer.alloc(size), { mode: 0 });
    fs.writeFileSync('app/fixed/file', '');
    fs.chmodSync('app/fixed', 0o555);
    fs.chmodSync('app/shut', 0);
    const server = createServer(new FileReceiver('out', { overwrite: true }).handler);
    await server.listen('s');
    for (const text of ['first', 'second']) {
      fs.writeFileSync('app/fixed/file', text);
      const { report } = await sendFiles(() => connect('s'), 'app').catch((error) => error);
      const denied = report.failures.map(({ message }) => message.replace(' could not be sent: permission denied (EACCES)', ''));
      console.log(denied.sort().join(), fs.readFileSync('out/app/fixed/file', 'utf8'), fs.statSync('out/app/fixed').mode.toString(8));
    }
    for (const name of ['app/fixed', 'app/shut', 'out/app/fixed']) fs.chmodSync(name, 0o755);
    await server.close();`);
  await script.exited;
  const line = (text: string) => `"app/shut","app/shut1","app/shut1000000" ${text} 40555\n`;
  expect(script.output).toEqual({ stdout: line('first') + line('second'), stderr: '' });
});

test('a large file that is rewritten while it is sent fails alone, and arrives the next time', async () => {
  const from = folderWith({ 'app/large': noise(12 * MiB), 'app/small': 'x' });
  const large = join(from, 'app/large');
  fs.utimesSync(large, 1e9, 1e9);
  const { send, out } = await startReceiver();
  let rewritten = false;
  const onProgress = ({ movedBytes }: { movedBytes: number }) => {
    if (rewritten || movedBytes < 2 * MiB) return;
    rewritten = true;
    fs.writeFileSync(large, noise(12 * MiB), { flag: 'r+' });
    fs.utimesSync(large, 1e9, 1e9);
  };
  expect(await failuresOf(send(join(from, 'app'), { onProgress }))).toEqual([
    'SOURCE_FAILED "app/large" could not be sent: it changed while it was read',
  ]);
  expect(list(out).filter((name) => !name.includes('.sockety'))).toEqual(['app', 'app/small']);
  await send(join(from, 'app'));
  expect(differences(from, out)).toEqual([]);
});

test('a file that is written after it was measured arrives as it is then', async () => {
  const from = folderWith({ 'app/a': 'old', 'app/b': 'old' });
  const { send, out } = await startReceiver();
  const onEntry = ({ kind }: { kind: string }) => {
    if (kind !== 'folder') return;
    fs.writeFileSync(join(from, 'app/a'), 'newer');
    fs.writeFileSync(join(from, 'app/b'), noise(MiB));
  };
  await send(join(from, 'app'), { onEntry });
  expect(differences(from, out)).toEqual([]);
});

test('a disk with no links and no modes takes the files, and overwrites none', async () => {
  const from = folderWith({ 'app/small': 'x', 'app/large': noise(MiB) });
  for (const [name, code] of [
    ['linkSync', 'EISDIR'],
    ['fchmodSync', 'EPERM'],
  ] as const) {
    const spy = vi.spyOn(fs, name).mockImplementation(() => {
      throw Object.assign(new Error(code), { code });
    });
    onTestFinished(() => spy.mockRestore());
  }
  const { send, out, receiver } = await startReceiver();
  receiver.on('transfer', (transfer) =>
    transfer.once('entry', () => fs.writeFileSync(join(out, 'app/small'), 'theirs')),
  );
  expect(await failuresOf(send(join(from, 'app')))).toEqual([expect.stringMatching(/^FILE_EXISTS "app\/small"/)]);
  expect([list(out), read(out, 'app/small'), vi.mocked(fs.linkSync).mock.calls.length]).toEqual([
    list(from),
    'theirs',
    2,
  ]);
});
