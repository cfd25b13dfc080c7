import { execFile } from 'node:child_process';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { serve } from '../support/connections.js';
import { ROOT } from '../support/folders.js';
import { startNode, startScript } from '../support/processes.js';

const run = promisify(execFile);
const tool = (name: string) => join(ROOT, 'packages/core/node_modules/.bin', name);
const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

let folder: string;
let tarball: string;

// A project that has installed the tarball and its dependencies, and none of the optional peers.
beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), 'sockety-'));
  // A copy with no scripts is packed, since `prepare` would rebuild what the other tests are running.
  const copy = join(folder, 'copy');
  for (const path of [
    'packages/core/dist',
    'protocol-spec/dist',
    'protocol-spec/README.md',
    'docs',
    'README.md',
    'LICENSE',
  ]) {
    cpSync(join(ROOT, path), join(copy, path), { recursive: true });
  }
  writeFileSync(join(copy, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  await run('npm', ['pack', '--pack-destination', folder], { cwd: copy });
  tarball = join(folder, `sockety-${manifest.version}.tgz`);

  const installed = join(folder, 'node_modules/sockety');
  mkdirSync(installed, { recursive: true });
  await run('tar', ['-xzf', tarball, '-C', installed, '--strip-components=1']);
  for (const name of Object.keys(manifest.dependencies)) {
    const link = join(folder, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(realpathSync(join(ROOT, 'node_modules', name)), link);
  }
});

afterAll(() => rmSync(folder, { recursive: true }));

test('publint finds nothing wrong', async () => {
  await expect(run(tool('publint'), ['run', tarball, '--strict'])).resolves.toMatchObject({ stderr: '' });
});

test('the manual is installed with it', () => {
  for (const page of ['docs/messages.md', 'protocol-spec/README.md'])
    expect(readFileSync(join(folder, 'node_modules/sockety', page), 'utf8')).toMatch(/^# /);
});

test('the types resolve in every module system', async () => {
  const { stdout } = await run(tool('attw'), [tarball, '--no-color']);
  expect(stdout).toContain('No problems found');
}, 120_000);

test('import and require share one copy, which loads no optional part', async () => {
  const script = startScript(
    `import { connect } from 'sockety';
     import { createRequire } from 'node:module';
     const require = createRequire(process.cwd() + '/');
     const optional = Object.keys(require.cache).filter((path) => /dist.(cli|cluster|http|moleculer|otel)\\b|koffi/.test(path));
     console.log(require('sockety').connect === connect, optional);`,
    { cwd: folder },
  );
  expect(await script.nextLine()).toBe('true []');
});

test('a client bundled by esbuild runs', async () => {
  const { port } = await serve((message) => message.fastReply(42));
  const contents = `import { connect, Draft } from 'sockety';
    const client = connect(${port}, '127.0.0.1');
    client.send(Draft.for('ask').msgpack({ a: 1 })()).response().then(console.log).then(() => client.close());`;
  const outfile = join(folder, 'bundle/client.cjs');
  const { warnings } = await build({
    stdin: { contents, resolveDir: folder },
    bundle: true,
    platform: 'node',
    outfile,
  });
  const client = startNode([outfile], { env: { NO_COLOR: '1' } });
  expect([warnings, await client.nextLine(), await client.exited]).toEqual([[], '42', 0]);
});
