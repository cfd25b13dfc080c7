import { randomBytes } from 'node:crypto';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createClient, defineService, FileTransfer, MessageHandler, Method, type Progress } from 'sockety';
import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { allUp, pooled } from '../pool/support.js';
import { dial, pair, serve } from '../support/connections.js';
import { temporaryFolder } from '../support/folders.js';
import { take } from '../topics/support.js';

const bytes = randomBytes(5_000_000);
const file = (name = 'a.bin') => FileTransfer.buffer(bytes, name);

const Echo = defineService('files', {
  echo: Method.unary({ schema: z.string(), idempotent: true }).returns<string>().takesFiles().returnsFiles(),
});
const echo = () =>
  new MessageHandler().service(Echo, {
    echo: ({ value, files }) => ({
      value: value.toUpperCase(),
      files: files.map((each) => FileTransfer.stream(each, each.size, each.name)),
    }),
  });

function expectSteady(steps: Progress[], total: number) {
  const counts = steps.map((step) => step.bytes);
  expect(counts.length).toBeGreaterThan(1);
  expect(counts).toEqual([...counts].sort((a, b) => a - b));
  expect(steps.at(-1)).toEqual({ bytes: total, total });
}

test('files go up and come down beside a value, with progress at both ends of each', async () => {
  const Store = defineService('store', {
    put: Method.unary<string, number>().takesFiles(),
    get: Method.unary<string, string>().returnsFiles(),
  });
  const [stored, fetched] = [temporaryFolder(), temporaryFolder()];
  const steps: Progress[][] = [[], [], [], []];
  const [sent, saved, served, received] = steps.map((list) => (step: Progress) => list.push(step));
  const handler = new MessageHandler().service(Store, {
    async put({ value, files: [first, second] }) {
      await second.saveTo(join(stored, value));
      await first.saveTo(join(stored, value), { onProgress: saved });
      return 2;
    },
    get: async (path) => ({ value: 'here', files: [await FileTransfer.fs(join(stored, path))], onProgress: served }),
  });
  const { client, errors } = await pair(handler);
  const store = createClient(Store, client);
  expect(await store.put({ value: 'album', files: [file(), file('b.bin')], onProgress: sent })).toBe(2);
  const { value, files } = await store.get('album/b.bin');
  const path = await files[0].saveTo(fetched, { onProgress: received });
  expect([value, path, bytes.equals(await readFile(path)), errors]).toEqual(['here', join(fetched, 'b.bin'), true, []]);
  for (const [i, list] of steps.entries()) expectSteady(list, (i === 0 ? 2 : 1) * bytes.length);
});

test('they are streamed through a pool, an interceptor and a relay', async () => {
  const upstream = dial((await serve(echo())).port);
  const relay = await serve((message) => message.forward(upstream));
  const seen: unknown[] = [];
  const pool = pooled([relay.port], {
    interceptors: [
      async (call, next) => {
        const output = await next({ ...call, input: { ...call.input, value: 'changed' } });
        seen.push(call.input.files[0].name, output.files[0].name);
        return output;
      },
    ],
  });
  const source = new PassThrough();
  source.write(bytes.subarray(0, 1000));
  const upload = FileTransfer.stream(source, bytes.length, 'live.bin');
  const { value, files } = await createClient(Echo, pool).echo({ value: 'given', files: [upload] });
  source.end(bytes.subarray(1000));
  expect([value, bytes.equals(await buffer(files[0])), seen]).toEqual(['CHANGED', true, ['live.bin', 'live.bin']]);
});

test('a pool sends the files of an idempotent method again, and progress never goes back', async () => {
  const good = echo();
  let tries = 0;
  const listener = (message) => (tries++ === 0 ? message.connection.destroy() : good(message));
  const pool = pooled([(await serve(listener)).port, (await serve(listener)).port]);
  await allUp(pool, 2);
  const steps: Progress[] = [];
  const { files } = await createClient(Echo, pool).echo({
    value: 'a',
    files: [file()],
    onProgress: (step) => steps.push(step),
  });
  expect([bytes.equals(await buffer(files[0])), tries]).toEqual([true, 2]);
  expectSteady(steps, bytes.length);
});

test('files go with items in the other direction, and there may be none', async () => {
  const Mixed = defineService('mixed', {
    names: Method.serverStream<void, string>().takesFiles(),
    join: Method.clientStream<string, void>().returnsFiles(),
  });
  const handler = echo().service(Mixed, {
    async *names({ files }) {
      for (const each of files) yield `${each.name}: ${(await buffer(each)).length}`;
    },
    join: async (words) => ({ files: [file((await take(words, 2)).join('.'))] }),
  });
  const { client, errors } = await pair(handler);
  const mixed = createClient(Mixed, client);
  expect(await take(mixed.names({ files: [file('a'), file('b')] }), 3)).toEqual(['a: 5000000', 'b: 5000000']);
  const [joined] = (await mixed.join(['x', 'y', 'left over'])).files;
  expect([joined.name, bytes.equals(await buffer(joined))]).toEqual(['x.y', true]);
  expect(await createClient(Echo, client).echo({ value: 'none', files: [] })).toEqual({ value: 'NONE', files: [] });
  expect(errors).toEqual([]);
});

test('a refused call stops its upload, and slips are named', async () => {
  const { client } = await pair(echo());
  const remote = createClient(Echo, client);
  const source = new PassThrough();
  await expect(remote.echo({ value: 5, files: [FileTransfer.stream(source, 1e9, 'a')] })).rejects.toMatchObject({
    code: 'BAD_REQUEST',
  });
  await vi.waitUntil(() => source.destroyed);
  await expect(remote.echo('text')).rejects.toThrow(/must be \{ value, files \}/);
  await expect(remote.echo({ title: 'a', files: [] })).rejects.toThrow(/must be \{ value, files \}/);
  await expect(remote.echo({ value: 'a', files: ['a.txt'] })).rejects.toThrow(/FileTransfer/);
});

test('a cancelled upload, as by an onProgress that throws, leaves no file', async () => {
  const Store = defineService('store', { put: Method.unary().takesFiles() });
  const folder = temporaryFolder();
  const { client, accepted } = await pair(
    new MessageHandler().service(Store, { put: async ({ files }) => void (await files[0].saveTo(folder)) }),
  );
  const cause = new Error('enough');
  const onProgress = (step: Progress) => (step.bytes > 1_000_000 ? Promise.reject(cause) : undefined);
  const endless = new PassThrough();
  endless.write(bytes);
  const files = [FileTransfer.stream(endless, 1e9, 'a')];
  await expect(createClient(Store, client).put({ files, onProgress })).rejects.toMatchObject({
    code: 'CANCELLED',
    cause,
  });
  await vi.waitUntil(() => accepted.stats.runningHandlers === 0);
  expect(await readdir(folder)).toEqual([]);
});

test("a result's file that cannot be read fails at the caller and is reported; one that the caller drops is not", async () => {
  const Store = defineService('store', { get: Method.unary<boolean>().returnsFiles() });
  const path = join(temporaryFolder(), 'a');
  const handler = new MessageHandler().service(Store, {
    async get(remove) {
      await writeFile(path, bytes);
      const files = [await FileTransfer.fs(path)];
      if (remove) await rm(path);
      return { files };
    },
  });
  const { client, accepted, errors } = await pair(handler);
  const store = createClient(Store, client);
  (await store.get(false)).files[0].destroy();
  await vi.waitUntil(() => accepted.stats.runningHandlers === 0);
  expect(errors).toEqual([]);
  await expect(store.get(true).then(({ files }) => buffer(files[0]))).rejects.toMatchObject({ code: 'SOURCE_FAILED' });
  await vi.waitUntil(() => errors.length > 0);
  expect(errors).toMatchObject([{ code: 'SOURCE_FAILED' }]);
});
