import { deepStrictEqual } from 'node:assert';
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import { addExtension, Packr } from 'msgpackr';
import { expect, test } from 'vitest';
import { pack } from '../../src/values/index.js';
import { failure, hex, Link, read, released } from './support.js';

test("the program's own extensions and ours do not meet", () => {
  class Money {
    cents = 5;
  }
  expect(failure(() => released.unpack(hex('d4 01 00'))).message).toContain('Unknown extension');
  for (const [type, Class] of [
    [1, Money],
    [0xff, Date],
    [0x73, Set],
    [0x74, Uint8Array],
    [0x42, Object],
  ] as const)
    addExtension({ Class, type, pack: () => Buffer.of(0), unpack: () => 'theirs' });

  const value = [new Date(5), new Set([1]), Uint8Array.of(1), Buffer.of(1), 2n ** 80n, new Map([[1, 2]])];
  deepStrictEqual(new Link().send([value, new Money()]), [value, { cents: 5 }]);
  expect(failure(() => read(hex('d4 01 00'))).code).toBe('BAD_PAYLOAD');
  expect(released.unpack(released.pack(new Date(5)))).toBe('theirs');
});

test("packing leaves the bytes of the program's msgpackr alone, and the other way round", () => {
  const theirs = new Packr().pack('theirs');
  const ours = pack('ours').bytes;
  new Packr().pack('later');
  expect([read(theirs), read(ours)]).toEqual(['theirs', 'ours']);
});

test('it runs in a page with no global Buffer, no native part and no new Function', async () => {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL('../../src/values/index.ts', import.meta.url))],
    bundle: true,
    write: false,
    platform: 'browser',
    globalName: 'values',
    plugins: [
      {
        name: 'a Buffer for our files only',
        setup: (bundler) =>
          bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
            contents: `const Buffer = globalThis.injected;\n${await readFile(path, 'utf8')}`,
            loader: 'ts',
          })),
      },
    ],
  });
  const program = `${outputFiles[0].text}
    const [sent, learned] = [new values.Shapes(), new values.Shapes()];
    const row = (id) => ({ id, text: '\\ufeff' + 'é'.repeat(2000), at: new Date(id), data: injected.of(id), tags: new Set([id]) });
    const rows = Array.from({ length: 20 }, (_, id) => row(id));
    const { bytes } = values.pack(rows).for(sent);
    for (const keys of sent.all) learned.learn(keys);
    [rows, values.unpack(bytes, 0, bytes.length, learned), sent.all.length];`;
  const page = { injected: Buffer, TextEncoder, TextDecoder };
  const [sent, received, shapes] = runInNewContext(program, page, { contextCodeGeneration: { strings: false } });
  deepStrictEqual(received, sent);
  expect(shapes).toBe(1);
});
