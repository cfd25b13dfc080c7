// Every `ts` block of the README and docs/ is a whole program: it must compile, and exit with 0.
// If a `text` block follows at once, that is what it must print. A block marked `ts no-run` is only compiled.
// Programs run in a folder that holds ca.pem, key.pem, cert.pem, client-key.pem and client-cert.pem.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { TRANSITIONS } from '../src/session/calls/state.js';
import { createAuthority } from './support/certificates.js';
import { ROOT } from './support/folders.js';
import { startNode } from './support/processes.js';

const STATE_NAMES = ['Waiting', 'Answering', 'Released', 'Ended', 'Failed'];
const BLOCK = /^```ts( no-run)?\n([\s\S]*?)^```\n(?:\n```text\n([\s\S]*?)^```)?/gm;

const pages = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)].filter((page) =>
  page.endsWith('.md'),
);
const read = (page: string) => readFileSync(join(ROOT, page), 'utf8');
const examples = pages.flatMap((page) =>
  Array.from(read(page).matchAll(BLOCK), ([, noRun, source, output], i) => ({
    name: `${page.replace(/\W/g, '-')}-${i + 1}`,
    runs: noRun === undefined,
    source,
    output,
  })),
);

let folder: string;

beforeAll(async () => {
  // Inside the workspace, so that its packages resolve.
  mkdirSync(join(ROOT, 'packages/core/.examples'), { recursive: true });
  folder = mkdtempSync(join(ROOT, 'packages/core/.examples/run-'));
  const { ca, issue } = await createAuthority();
  const [server, client] = await Promise.all([issue(), issue('billing')]);
  const compilerOptions = { target: 'es2022', module: 'node16', strict: true, skipLibCheck: true, types: ['node'] };
  const files = {
    'tsconfig.json': JSON.stringify({ compilerOptions }),
    'ca.pem': ca,
    'key.pem': server.key,
    'cert.pem': server.cert,
    'client-key.pem': client.key,
    'client-cert.pem': client.cert,
    ...Object.fromEntries(examples.map(({ name, source }) => [`${name}.mts`, source])),
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
});

afterAll(() => rmSync(folder, { recursive: true }));

test('the examples compile', async () => {
  const compiler = startNode([join(ROOT, 'node_modules/typescript/bin/tsc'), '--project', folder]);
  expect([await compiler.exited, compiler.output.stdout]).toEqual([0, '']);
});

test.each(examples.filter((example) => example.runs))('$name runs', async ({ name, output }) => {
  const program = startNode([`${name}.mjs`], { cwd: folder });
  expect([await program.exited, program.output.stderr]).toEqual([0, '']);
  if (output !== undefined) expect(program.output.stdout).toBe(output);
});

test("the architecture's table of a request's states is the one in the code", () => {
  const rows = [
    ...read('docs/architecture.md').matchAll(/^\|((?: (?:Waiting|Answering|Released|Ended|Failed) +\|){5})$/gm),
  ];
  const shown = rows.map(([, row]) => row.match(/\w+/g));
  const coded = Object.entries(TRANSITIONS).map(([from, to]) =>
    [Number(from), ...to].map((state) => STATE_NAMES[state]),
  );
  expect(shown).toEqual(coded);
});
