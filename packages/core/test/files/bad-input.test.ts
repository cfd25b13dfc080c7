import fs from 'node:fs';
import { join } from 'node:path';
import { Draft, FileTransfer } from 'sockety';
import { expect, test } from 'vitest';
import { dial } from '../support/connections.js';
import { codeOf, MiB, noise, responseTo } from '../support/traffic.js';
import { failuresOf, folderWith, list, modeOf, pretendPlatform, read, startReceiver } from './support.js';

const file = (name: string, more = {}) => ({ kind: 'file', name, size: 1, mode: 0o644, modified: 0, ...more });

/** Speaks to a receiver by hand. Its folder holds a link to the folder beside it. */
async function byHand(opening = {}) {
  const base = folderWith({ 'outside/file': 'old', 'out/app/file': '' });
  fs.symlinkSync('../outside', join(base, 'out/link'));
  const { port, errors } = await startReceiver({ overwrite: true }, join(base, 'out'));
  const connection = dial(port);
  const call = (action: string, input: object) =>
    connection.call<{ state: string }[]>(`files/${action}`, { transfer: 't', ...input });
  const append = async (entry: object, offset: number) => {
    const draft = Draft.for('files/append').msgpack({ transfer: 't', entry, offset });
    const request = connection.send(draft.files([FileTransfer.buffer('x', 'bytes')])());
    return (await responseTo(request)).msgpack<{ state: string }>();
  };
  await call('open', { retryFor: 0, ...opening });
  return { base, port, errors, call, append };
}

test('no name leads out of the folder, or to the files that the receiver keeps', async () => {
  const { base, call, append, errors } = await byHand();
  const before = [list(base), modeOf(base, 'outside')];
  const names = [
    '../outside/file',
    'app/../../x',
    `${base}/x`,
    '',
    '.',
    '..',
    'app//x',
    'a\0b',
    'link/file',
    'link/new',
  ];
  for (const name of [...names, 'app/.sockety-1-kept-01.list', 'app/.SOCKETY-1-x.PART']) {
    const entries = [file(name), file(name, { kind: 'folder' }), file(name, { kind: 'link', target: 'x' })];
    const answers = [
      ...(await call('offer', { entries })),
      ...(await call('put', { entries: [file(name)], contents: [Buffer.from('x')] })),
      await append(file(name), 0),
    ];
    expect(answers.map(({ state }) => state)).toEqual(Array(5).fill('failed'));
    expect(await call('prove', { entry: file(name), offset: 1 })).toEqual([]);
  }
  expect(await call('offer', { entries: [file('link', { kind: 'folder', mode: 0o700 })] })).toMatchObject([
    { state: 'failed' },
  ]);
  await call('close', { fault: null });
  expect([list(base), modeOf(base, 'outside'), read(base, 'outside/file'), errors]).toEqual([...before, 'old', []]);
});

test('no link is made that leads out of the folder', async () => {
  const { call } = await byHand();
  const targets = ['../..', '../../outside', './.././../x', '/etc', 'up/..', 'a/../../..', '', '..', '../app/..x'];
  const entries = targets.map((target, i) => file(`app/${i}`, { kind: 'link', target }));
  const answers = await call('offer', { entries });
  expect(targets.filter((_, i) => answers[i].state !== 'failed')).toEqual(['..', '../app/..x']);
});

test('a malformed request is refused, and the transfer goes on', async () => {
  const { base, port, call, append, errors } = await byHand();
  const refused = [
    call('open', { transfer: 5 }),
    call('offer', {}),
    call('offer', { entries: [null] }),
    call('offer', { entries: [file('a', { size: -1 })] }),
    call('offer', { entries: [file('a', { modified: Number.NaN })] }),
    call('offer', { entries: Array(1001).fill(file('a')) }),
    call('offer', { transfer: 'other', entries: [] }),
    call('put', { entries: [file('a')], contents: [Buffer.from('too long')] }),
    call('prove', { entry: file('a'), offset: 2 }),
    call('close', {}),
    append(file('a', { size: 9 }), 0),
    dial(port).call('files/offer', { transfer: 't', entries: [] }),
    dial(port).call('files/save'),
  ];
  expect(await Promise.all(refused.map(codeOf))).toEqual(refused.map(() => 'BAD_REQUEST'));
  // It cannot begin where nothing was kept.
  expect(await append(file('a', { size: 9 }), 8)).toMatchObject({ state: 'failed' });
  expect(await append(file('a', { mode: 0o6755 }), 0)).toEqual({ state: 'copied' });
  expect([modeOf(base, 'out/a'), errors]).toEqual(['755', []]);
});

test('a dry run can write nothing', async () => {
  const { call, append } = await byHand({ dryRun: true });
  const refused = [call('put', { entries: [file('a')], contents: [Buffer.from('x')] }), append(file('a'), 0)];
  expect(await Promise.all(refused.map(codeOf))).toEqual(['BAD_REQUEST', 'BAD_REQUEST']);
});

test('on Windows, the names that it would misread fail alone', async () => {
  const bad = ['CON', 'a.txt:hidden', 'a.txt.', 'nul.txt/inner', 'a\\..\\..\\b'];
  const from = folderWith({ ...Object.fromEntries(bad.map((name) => [`app/${name}`, noise(MiB)])), 'app/console': '' });
  const { send, out } = await startReceiver();
  pretendPlatform('win32');
  expect(await failuresOf(send(join(from, 'app')))).toEqual(Array(6).fill(expect.stringMatching(/^BAD_FILE_NAME/)));
  expect(list(out)).toEqual(['app', 'app/console']);
});
