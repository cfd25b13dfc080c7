import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { ROOT, temporaryFolder } from '../support/folders.js';
import { startNode } from '../support/processes.js';

const CORE = join(ROOT, 'packages/core');

test('the smoke script passes, and leaves nothing open', async () => {
  const { exited, output } = startNode(['test/package/smoke.mjs']);
  expect([await exited, output]).toEqual([0, { stdout: 'tcp ok\ntls ok\nmemory ok\n', stderr: '' }]);
});

/** Bundles a program with no banner and no externals, into a folder that has no packages. */
async function bundle(contents: string) {
  const folder = temporaryFolder();
  const outfile = join(folder, 'main.mjs');
  const stdin = { contents, resolveDir: CORE };
  await build({ stdin, outfile, bundle: true, platform: 'node', format: 'esm', logLevel: 'error' });
  async function run() {
    const { exited, output } = startNode([outfile], { cwd: folder, env: {} });
    expect([await exited, output.stderr]).toEqual([0, '']);
    return output.stdout;
  }
  return { folder, run };
}

test('an ES module bundle runs with no createRequire banner', async () => {
  const { run } = await bundle(`import { connect, createServer, MessageHandler } from 'sockety';
    import * as cluster from 'sockety/cluster';
    import * as files from 'sockety/files';
    import * as http from 'sockety/http';
    const server = createServer(new MessageHandler().rpc('echo', (input) => input));
    await server.listen(0, '127.0.0.1');
    const client = connect(server.address().port, '127.0.0.1');
    console.log(await client.call('echo', { text: 'é' }), [cluster, files, http].every((entry) => Object.keys(entry).length));
    await server.close();`);
  expect(await run()).toBe("{ text: 'é' } true\n");
});

test.runIf(process.platform === 'linux')(
  'such a bundle finds koffi beside itself, and refuses without it',
  async () => {
    const { folder, run } = await bundle(`import { connect, createServer } from 'sockety';
    const server = createServer({ authenticate: ({ peer }) => peer.pid === process.pid }).on('clientError', () => {});
    await server.listen('./socket');
    console.log(await connect('./socket').ready().then(() => 'admitted', (error) => error.code));
    await server.close();`);
    expect(await run()).toBe('UNAUTHORIZED\n');
    symlinkSync(join(CORE, 'node_modules'), join(folder, 'node_modules'));
    expect(await run()).toBe('admitted\n');
  },
);
