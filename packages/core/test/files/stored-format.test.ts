// The sample is what version 1 leaves on disk. A later receiver must resume from it, so it is never edited.
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { eventually, failureOf, KiB } from '../support/traffic.js';
import { differences, folderWith, keptBytes, list, read, startLink, startReceiver } from './support.js';

const SOURCE = Buffer.alloc(1000 * KiB, 'sockety, version 1\n');

const SAMPLE = {
  '.sockety-1-kept-5f2c9be01a770.list': '"app/data"\n',
  'app/data/.sockety-1-f90714a6312adb24652e26c580c07464-kept-5f2c9be01a771.part': SOURCE.subarray(0, 600 * KiB),
};

const source = () => folderWith({ 'app/data/large.bin': SOURCE });

test('a receiver resumes from the sample, and clears it away', async () => {
  const [from, out] = [source(), folderWith(SAMPLE)];
  const { send } = await startReceiver({}, out);
  expect((await send(join(from, 'app'))).movedBytes).toBe((1000 - 512) * KiB);
  expect(differences(from, out)).toEqual([]);
});

test('a cut leaves what the sample holds', async () => {
  const { send, out, port, transfers } = await startReceiver();
  const link = await startLink(port);
  void link.holdAfter(700 * KiB);
  const sending = failureOf(send(join(source(), 'app'), { retryFor: 0 }, link.port));
  await eventually(() => expect(keptBytes(out)).toBeGreaterThan(600 * KiB));
  link.cut();
  await Promise.all([sending, failureOf(transfers[0].finished)]);
  const stored = list(out).filter((name) => name.includes('.sockety'));
  const withoutNonce = (name: string) => name.replace(/-[0-9a-f]+\./, '.');
  expect(stored.map(withoutNonce)).toEqual(Object.keys(SAMPLE).map(withoutNonce));
  expect(stored.map((name) => read(out, name).slice(0, 600 * KiB))).toEqual(Object.values(SAMPLE).map(String));
});

test('a file that another machine may still be writing is copied, and left alone', async () => {
  const name = 'app/data/.sockety-1-f90714a6312adb24652e26c580c07464-0123456789ab_1-5f2c9be01a771.part';
  const [from, out] = [source(), folderWith({ [name]: SOURCE.subarray(0, 600 * KiB) })];
  const { send } = await startReceiver({}, out);
  expect((await send(join(from, 'app'))).movedBytes).toBe((1000 - 512) * KiB);
  expect([differences(from, out), fs.statSync(join(out, name)).size]).toEqual([[name], 600 * KiB]);
});

test('what a killed receiver left of a file from a released sender goes stale too', async () => {
  const out = folderWith({ '.sockety-9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d.part': 'x' });
  // Its writer may be alive, so it is spared for an hour at least.
  await (await startReceiver({ keepPartialsFor: 0 }, out)).receiver.close();
  expect(list(out)).toHaveLength(1);
  vi.setSystemTime(Date.now() + 2 * 3_600_000);
  onTestFinished(() => void vi.useRealTimers());
  await (await startReceiver({ keepPartialsFor: 0 }, out)).receiver.close();
  expect(list(out)).toEqual([]);
});

test('small files and folders that were on their way in when their writer left are cleared at once', async () => {
  const out = folderWith({
    '.sockety-1-kept-01.list': '"app"\n',
    'app/.sockety-1-kept-02.temp': 'x',
    'app/.sockety-1-kept-03.temp/file': 'x',
  });
  await (await startReceiver({}, out)).receiver.close();
  expect(list(out)).toEqual(['app']);
});

test('a sweep touches no other version, no other file, and nothing outside the folder', async () => {
  const stale = '.sockety-1-f90714a6312adb24652e26c580c07464-kept-01.part';
  const base = folderWith({
    [`outside/${stale}`]: 'x',
    [`out/app/${stale}`]: 'x',
    'out/app/.sockety-2-f90714a6312adb24652e26c580c07464-kept-01.part': 'x',
    'out/app/mine.part': 'x',
    'out/.sockety-1-kept-01.list': '"../outside"\n"link"\n5\n"gone"\n"app"\n"cut sho',
  });
  for (const name of list(base)) fs.utimesSync(join(base, name), 1, 1);
  fs.symlinkSync('../outside', join(base, 'out/link'));
  const before = list(base);
  await (await startReceiver({}, join(base, 'out'))).receiver.close();
  const after = list(base);
  expect(before.filter((name) => !after.includes(name))).toEqual(['out/.sockety-1-kept-01.list', `out/app/${stale}`]);
});
