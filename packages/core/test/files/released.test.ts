import fs from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { runCommand, startListener, until } from '../support/command.js';
import { temporaryFolder } from '../support/folders.js';
import { startNode } from '../support/processes.js';
import { releasedRoot } from '../support/released.js';
import { MiB, noise } from '../support/traffic.js';
import { digestOf, folderWith, list, read } from './support.js';

let released: string;

beforeAll(async () => {
  released = join(await releasedRoot(), 'packages/core/dist/cli/main.js');
}, 180_000);

function tree() {
  const cwd = folderWith({ 'app/small': 'x', 'app/sub/large': noise(2 * MiB), 'app/nothing': '' });
  fs.mkdirSync(join(cwd, 'app/empty/inner'), { recursive: true });
  return cwd;
}

const contents = (folder: string) =>
  list(folder).map((name) => [name, fs.statSync(join(folder, name)).isFile() && digestOf(join(folder, name))]);

async function releasedReceiver(out: string) {
  const receiver = startNode([released, 'receive', ':0', '--out', out, '--once']);
  const [, address] = await until(() => /Listening on (\S+)\n/.exec(receiver.output.stderr));
  return { ...receiver, address };
}

test('a released send works with this receive', async () => {
  const [cwd, out] = [tree(), temporaryFolder()];
  const codes = [];
  for (let i = 0; i < 2; i++) {
    const receiver = await startListener(['receive', ':0', '--out', out, '--once', '--sync']);
    const sender = startNode([released, 'send', receiver.address, 'app'], { cwd });
    codes.push(await sender.exited, await receiver.exited, /already exists/.test(sender.output.stderr));
    expect(contents(out)).toEqual(contents(cwd));
  }
  expect(codes).toEqual([0, 0, false, 1, 1, true]);
});

test('this send works with a released receive, and says that permissions are lost', async () => {
  const [cwd, out] = [tree(), temporaryFolder()];
  const receiver = await releasedReceiver(out);
  const dry = await runCommand(['send', receiver.address, 'app', '--dry-run'], { cwd });
  expect([dry.code, dry.stderr, list(out)]).toEqual([1, expect.stringContaining('too old for a dry run'), []]);
  const sent = await runCommand(['send', receiver.address, 'app'], { cwd });
  expect([sent.code, await receiver.exited, sent.stderr]).toEqual([0, 0, expect.stringContaining('permissions')]);
  expect(contents(out)).toEqual(contents(cwd));
});

test('what a released receive cannot take is named, and the rest arrives', async () => {
  const [cwd, out] = [tree(), folderWith({ 'app/sub/large': 'old' })];
  fs.symlinkSync('small', join(cwd, 'app/link'));
  const { code, stderr } = await runCommand(['send', (await releasedReceiver(out)).address, 'app', '--links'], { cwd });
  expect([code, read(out, 'app/small'), read(out, 'app/sub/large')]).toEqual([1, 'x', 'old']);
  expect(stderr).toContain('"app/sub/large" already exists');
  expect(stderr).toContain('"app/link" could not be sent: the receiver is too old');
});
