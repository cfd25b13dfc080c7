import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createSecureServer, defineService, FastReply, jsonCodec, MessageHandler, Method, RemoteError } from 'sockety';
import { expect, test } from 'vitest';
import { createAuthority } from '../support/certificates.js';
import { runCommand, startCommand, until } from '../support/command.js';
import { HOST, serve } from '../support/connections.js';
import { temporaryFolder } from '../support/folders.js';

const numbers = defineService('numbers', { count: Method.serverStream<number, object>() });

async function start(options?: Parameters<typeof serve>[1]) {
  const signals: AbortSignal[] = [];
  const handler = new MessageHandler()
    .rpc('echo', (input) => input)
    .rpc('json', (input) => ({ got: input }), { codec: jsonCodec })
    .rpc('rich', () => [Buffer.from('hi'), 2n ** 60n, new Date(0), new Set([1]), Number.NaN])
    .rpc('fail', () => Promise.reject(new RemoteError('TIMEOUT', 'Out of\n\x1b[2Jstock', { left: 0 })))
    .rpc('hang', (_, { signal }) => signals.push(signal) && once(signal, 'abort'))
    .action('code/:code', (message) => Number(message.params.code))
    .action('bytes', (message) => void message.respond({ data: 'a' }, true).stream.end('b'))
    .service(numbers, {
      *count(limit, { signal }) {
        signals.push(signal);
        for (let n = 0; n < Math.abs(limit); n++) yield { n };
        if (limit < 0) throw new RemoteError('BROKEN', 'It broke');
      },
    });
  const { port, server } = await serve(handler, options);
  return { address: `${HOST}:${port}`, port, handler, server, signals };
}

const ok = (stdout: string) => ({ code: 0, stdout, stderr: '' });

test('input comes from the argument, a file as Windows saves it, or stdin', async () => {
  const { address, port } = await start();
  const file = join(temporaryFolder(), 'input.json');
  writeFileSync(file, '\ufeff{\r\n  "a": "é"\r\n}\r\n');
  expect(await runCommand(['call', `tcp://${address}`, 'echo', '{"a":[1,null]}'])).toEqual(ok('{"a":[1,null]}\n'));
  expect(await runCommand(['call', `:${port}`, 'echo', `@${file}`])).toEqual(ok('{"a":"é"}\n'));
  expect(await runCommand(['call', address, 'json', '-', '--codec=json'], { input: '7' })).toEqual(ok('{"got":7}\n'));
});

test.each([
  ['{a:1}', 'is not JSON'],
  [' \n', 'is empty'],
  [Buffer.from('\ufeff1', 'utf16le'), 'is not UTF-8'],
  ['{"id":9007199254740993}', 'has a number at "id" that is too large'],
])('bad input is refused with its cause: %j', async (input, cause) => {
  const { address, server } = await start();
  const { code, stderr } = await runCommand(['call', address, 'echo', '-'], { input });
  expect([code, server.stats.accepted]).toEqual([2, 0]);
  expect(stderr).toMatch(new RegExp(`^sockety: The input from stdin ${cause}.*\n$`));
});

test('values beyond JSON are printed with nothing lost', async () => {
  const { address } = await start();
  expect(await runCommand(['call', address, 'rich'])).toEqual(
    ok('["aGk=","1152921504606846976","1970-01-01T00:00:00.000Z",[1],"NaN"]\n'),
  );
  expect(await runCommand(['call', address, 'bytes'])).toEqual(ok('{"data":"YQ==","files":[]}\n"Yg=="\n'));
});

test('text from the peer stays text, on one line', async () => {
  const { address } = await start();
  const json = '"\\u009b2J\\u001b\\u202e"';
  expect(await runCommand(['call', address, 'echo', json])).toEqual(ok(`${json}\n`));
  expect(await runCommand(['call', address, 'fail'])).toEqual({
    code: 1,
    stdout: '',
    stderr: 'sockety: TIMEOUT: Out of\\u000a\\u001b[2Jstock {"left":0}\n',
  });
});

test.each([
  [FastReply.Accept, 'Accept', 0],
  [FastReply.NotImplemented, 'NotImplemented', 1],
  [FastReply.Unauthorized, 'Unauthorized', 5],
  [200, 'FastReply(200)', 0],
])('the fast reply %i is printed as %s', async (reply, name, code) => {
  const { address } = await start();
  expect(await runCommand(['call', address, `code/${reply}`])).toMatchObject({ code, stdout: `${name}\n` });
});

test('items are printed one a line, and a failure after them fails the command', async () => {
  const { address } = await start();
  const stdout = '{"n":0}\n{"n":1}\n';
  expect(await runCommand(['call', address, 'numbers/count', '2'])).toEqual(ok(stdout));
  expect(await runCommand(['call', address, 'numbers/count', '-'], { input: '-2' })).toEqual({
    code: 1,
    stdout,
    stderr: 'sockety: BROKEN: It broke\n',
  });
});

test('a closed pipe ends the call quietly', async () => {
  const { address, signals } = await start();
  const call = startCommand(['call', address, 'numbers/count', '1e9']);
  await call.nextLine();
  call.child.stdout.destroy();
  expect([await call.exited, call.output.stderr]).toEqual([0, '']);
  await until(() => signals[0].aborted);
});

test('Ctrl-C cancels the call', async () => {
  const { address, signals } = await start();
  const call = startCommand(['call', address, 'hang']);
  await until(() => signals.length);
  call.child.kill('SIGINT');
  expect([await call.exited, call.output.stderr]).toEqual([130, '']);
  await until(() => signals[0].aborted);
});

test('a timeout, a refused token and a missing server each have their exit code', async () => {
  const { address, server } = await start({ authenticate: ({ credentials }) => credentials === 'secret' });
  const env = { SOCKETY_TOKEN: 'secret' };
  expect(await runCommand(['call', address, 'hang', '--timeout', '100ms'], { env })).toMatchObject({ code: 4 });
  expect(await runCommand(['call', address, 'echo', '--token', 'wrong'], { env })).toMatchObject({ code: 5 });
  await server.close();
  expect(await runCommand(['ping', address])).toMatchObject({ code: 3, stderr: expect.stringMatching(/ECONNREFUSED/) });
});

test('--ca makes a plain address TLS, and the certificate is verified', async () => {
  const { ca, issue } = await createAuthority();
  const { port } = await serve(undefined, undefined, createSecureServer(await issue()));
  const file = join(temporaryFolder(), 'ca.pem');
  writeFileSync(file, ca);
  const { stdout } = await runCommand(['ping', `${HOST}:${port}`, '--ca', file, '-c', '2', '--interval', '1ms']);
  expect(stdout).toMatch(/^(Reply from \S+ in [\d.]+ ms\n){2}$/);
  expect(await runCommand(['ping', `tls://${HOST}:${port}`])).toMatchObject({ code: 3 });
});

test('describe prints the health, and the actions once they are exposed', async () => {
  const { address, handler } = await start();
  expect(await runCommand(['describe', address])).toEqual(
    ok('health: healthy\nactions: not listed; handler.exposeActions() allows it\n'),
  );
  handler.exposeActions().healthy = false;
  const { code, stdout } = await runCommand(['describe', address]);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/^health: unhealthy\nactions:\n {2}echo\n/)]);
});

test.each([
  [['frobnicate'], 'There is no command'],
  [['call', 'unix:absent'], 'Too few arguments'],
  [['ping', 'nonsense'], 'is not an address'],
  [['ping', 'unix:absent', '--loud'], "Unknown option '--loud'"],
  [['ping', 'unix:absent', '--timeout', '5'], 'with its unit'],
  [['ping', 'unix:absent', '--ca', 'ca.pem'], 'are for TLS'],
  [['receive', ':0', '--out', '.', '--token', ''], 'The token is empty'],
])('%j is a usage error', async (args, cause) => {
  const result = await runCommand(args, { cwd: temporaryFolder() });
  expect(result).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(new RegExp(`^sockety: .*${cause}.*\n$`)),
  });
});

test('help and the version go to stdout', async () => {
  expect(await runCommand(['send', '--help'])).toEqual(ok(expect.stringContaining('Usage: sockety send <address>')));
  expect(await runCommand(['--version'])).toEqual(ok(expect.stringMatching(/^\d+\.\d+\.\d+\n$/)));
});

test('a timeout is reported as it was given', async () => {
  const { port } = await serve(() => {});
  const { stderr } = await runCommand(['call', `${port}`, 'slow', '--timeout', '500ms']);
  expect(stderr).toMatch(/\b500 ms/);
});
