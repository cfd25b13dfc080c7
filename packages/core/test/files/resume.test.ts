import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { codeOf, eventually, failureOf, KiB, MiB } from '../support/traffic.js';
import {
  differences,
  digestOf,
  failuresOf,
  folderWith,
  keptBytes,
  list,
  modeOf,
  partsIn,
  startLink,
  startReceiver,
} from './support.js';

const SIZE = 4 * MiB;

/** A transfer that a link holds, with over half of its large file on the receiver's disk. */
async function stuck(options?: { retryFor?: number }, overwrite = false) {
  const from = folderWith({ 'app/large': randomBytes(SIZE), 'app/small': 'x' });
  const ends = await startReceiver({ overwrite });
  const link = await startLink(ends.port);
  void link.holdAfter(3 * MiB + 100 * KiB);
  const stop = new AbortController();
  const app = join(from, 'app');
  const sending = ends.send(app, { signal: stop.signal, ...options }, link.port);
  sending.catch(() => {});
  await eventually(() => expect(keptBytes(ends.out)).toBeGreaterThan(3 * MiB));
  return { ...ends, from, app, large: join(app, 'large'), link, stop, sending };
}

async function cutOff() {
  const transfer = await stuck({ retryFor: 0 });
  transfer.link.cut();
  expect(await Promise.all([transfer.sending, transfer.transfers[0].finished].map(codeOf))).toEqual(
    Array(2).fill('CONNECTION_CLOSED'),
  );
  return transfer;
}

test('the sender comes back by itself, and sends only the rest', async () => {
  const { from, out, link, sending, transfers, errors } = await stuck();
  link.cut();
  link.release();
  expect(await sending).toMatchObject({ copied: 2, failures: [] });
  expect([differences(from, out), link.connections, transfers.length]).toEqual([[], 2, 1]);
  expect(link.carried).toBeLessThan(SIZE + 300 * KiB);
  expect(await transfers[0].finished).toMatchObject({ copied: 2 });
  // The handler of the cut connection ends by the loss or by the takeover, whichever it meets first.
  for (const error of errors)
    expect(error).toMatchObject({ code: expect.stringMatching(/CONNECTION_CLOSED|CANCELLED/) });
});

test('the sender gives up on a link that lets nothing through, and at once on one that never did', async () => {
  const { link, sending, send, app } = await stuck({ retryFor: 250 });
  link.atLimit = link.cut;
  link.cut();
  expect(await codeOf(sending)).toBe('CONNECTION_FAILED');
  const { connections } = link;
  expect(connections).toBeGreaterThan(1);
  expect([await codeOf(send(app, {}, link.port)), link.connections]).toEqual(['CONNECTION_FAILED', connections + 1]);
});

test('time spent sending does not use up the time for retries', async () => {
  const from = folderWith({ large: randomBytes(MiB) });
  const { send, port } = await startReceiver();
  const link = await startLink(port);
  // Too few bytes to be kept, so nothing is gained.
  let held = link.holdAfter(10 * KiB);
  const sending = send(join(from, 'large'), { retryFor: 150 }, link.port);
  await held;
  link.cut();
  held = link.holdAfter(10 * KiB);
  await held;
  await setTimeout(200);
  link.cut();
  link.release();
  expect(await sending).toMatchObject({ copied: 1 });
});

test('after a signal, the same call finishes the job', async () => {
  const { from, out, app, link, stop, sending, send, transfers } = await stuck();
  stop.abort();
  link.release();
  expect(await codeOf(sending)).toBe('CANCELLED');
  await expect(transfers[0].finished).rejects.toThrow('The transfer was cut off');
  expect((await send(app)).movedBytes).toBeLessThanOrEqual(MiB);
  expect(differences(from, out)).toEqual([]);
});

const scribble = (path: string, position: number) => {
  const { mtimeMs } = fs.statSync(path);
  const descriptor = fs.openSync(path, 'r+');
  fs.writeSync(descriptor, 'something else', position);
  fs.closeSync(descriptor);
  fs.utimesSync(path, 0, mtimeMs / 1000);
};

test.each<[string, (source: string, kept: string) => void, number]>([
  ['nothing has changed', () => {}, MiB],
  ['the source has changed at its start', (source) => scribble(source, 0), SIZE],
  ['the source has changed in the middle', (source) => scribble(source, 2 * MiB + 5), 2 * MiB],
  ['the source has shrunk', (source) => fs.truncateSync(source, 2 * MiB), 0],
  ['the source has grown', (source) => fs.appendFileSync(source, 'more'), MiB + 4],
  ['what was kept is damaged', (_, kept) => scribble(kept, MiB), 3 * MiB],
  ['what was kept is gone', (_, kept) => fs.rmSync(kept), SIZE],
])('if %s, only what is proved is used', async (_name, change, moved) => {
  const { from, out, app, large, send } = await cutOff();
  change(large, join(out, partsIn(out)[0]));
  expect((await send(app)).movedBytes).toBe(moved);
  expect(differences(from, out)).toEqual([]);
});

test('a kept file that is also a finished one is not written to', async () => {
  const { out, app, send } = await cutOff();
  const finished = join(out, 'finished');
  fs.linkSync(join(out, partsIn(out)[0]), finished);
  const before = digestOf(finished);
  await send(app);
  expect([digestOf(finished), partsIn(out)]).toEqual([before, []]);
});

test('a second run resumes while the receiver still holds the first, dead connection', async () => {
  const { from, out, app, link, send, transfers } = await stuck({ retryFor: 0 });
  expect((await send(app)).movedBytes).toBe(MiB);
  link.cut();
  await failureOf(transfers[0].finished);
  expect(differences(from, out)).toEqual([]);
});

test.each([false, true])('two senders of one name do not mix (overwrite: %s)', async (overwrite) => {
  const { out, large, link, sending, send } = await stuck({}, overwrite);
  // It begins as the first one does, so part of what that has sent is of use.
  const other = folderWith({
    'app/large': Buffer.concat([fs.readFileSync(large).subarray(0, MiB), randomBytes(SIZE - MiB)]),
  });
  await send(join(other, 'app'));
  expect(digestOf(join(out, 'app/large'))).toBe(digestOf(join(other, 'app/large')));
  link.release();
  if (overwrite) await sending;
  else expect(await codeOf(sending)).toBe('FILE_EXISTS');
  expect(digestOf(join(out, 'app/large'))).toBe(digestOf(overwrite ? large : join(other, 'app/large')));
  expect(list(out)).toEqual(['app', 'app/large', 'app/small']);
});

test('a transfer that ends late does not widen what a later one has narrowed', async () => {
  const { out, app, link, send, transfers } = await stuck({ retryFor: 0 });
  fs.chmodSync(app, 0o700);
  await send(app);
  link.cut();
  await failureOf(transfers[0].finished);
  expect(modeOf(out, 'app')).toBe('700');
});

test('senders of the same files at once all succeed', async () => {
  const from = folderWith({ 'app/large': randomBytes(MiB), 'app/sub/small': 'x' });
  const { send, out } = await startReceiver();
  await Promise.all([1, 2, 3].map(() => send(join(from, 'app'))));
  expect(list(out)).toEqual(list(from));
});

test('a disk that fills gives a clear error, and the transfer resumes once there is room', async () => {
  const from = folderWith({ 'app/large': randomBytes(2 * SIZE), 'app/small': 'x' });
  const { send, out } = await startReceiver();
  const handle = await fs.promises.open(join(from, 'app/small'));
  const prototype = Object.getPrototypeOf(handle);
  await handle.close();
  const { writev } = prototype;
  const full = vi.spyOn(prototype, 'writev').mockImplementation(function (this: unknown, chunks) {
    return keptBytes(out) < SIZE
      ? writev.call(this, chunks)
      : Promise.reject(Object.assign(new Error(out), { code: 'ENOSPC', errno: -28 }));
  });
  onTestFinished(() => full.mockRestore());
  expect(await failuresOf(send(join(from, 'app')))).toEqual([
    'SAVE_FAILED "app/large" could not be saved: no space left on device (ENOSPC)',
  ]);
  full.mockRestore();
  expect((await send(join(from, 'app'))).movedBytes).toBeLessThanOrEqual(SIZE);
  expect(differences(from, out)).toEqual([]);
});

test.each([
  [6, true],
  [8, false],
])('after %i days, a kept file stays: %s', async (days, stays) => {
  const { out } = await cutOff();
  const then = Date.now() / 1000 - days * 86_400;
  fs.utimesSync(join(out, partsIn(out)[0]), then, then);
  const [before, { mtimeMs }] = [list(out), fs.statSync(join(out, 'app'))];
  await (await startReceiver({}, out)).receiver.close();
  expect(list(out)).toEqual(stays ? before : ['app', 'app/small']);
  expect(fs.statSync(join(out, 'app')).mtimeMs).toBeCloseTo(mtimeMs, 1);
});

test('a transfer that the receiver cancels is not begun again by its sender', async () => {
  const { link, sending, transfers, out } = await stuck();
  transfers[0].cancel();
  await failureOf(transfers[0].finished);
  link.cut();
  link.release();
  expect([await codeOf(sending), transfers.length, partsIn(out).length]).toEqual(['CANCELLED', 1, 1]);
});

test('a receiver that closes keeps what it has, and takes no more', async () => {
  const { receiver, sending, send, app, out, link } = await stuck({ retryFor: 50 });
  await receiver.close();
  expect(partsIn(out)).toEqual([expect.stringContaining('-kept-')]);
  link.release();
  expect([await codeOf(sending), await codeOf(send(app))]).toEqual(['UNAVAILABLE', 'UNAVAILABLE']);
});
