import { existsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runCluster } from 'sockety/cluster';
import { expect, onTestFinished, test, vi } from 'vitest';
import { allUp, next, pooled, tcp } from '../pool/support.js';
import { temporaryFolder } from '../support/folders.js';
import { startNode } from '../support/processes.js';

const PROGRAM = join(import.meta.dirname, 'program.mjs');

vi.setConfig({ testTimeout: 90_000 });

/** Workers fail to start while the file `fault` says how. They end with their primary. */
function launch({ unix = false, fault = '', shortTimers = false, ...options }: Record<string, unknown> = {}) {
  const folder = temporaryFolder();
  const path = unix ? join(folder, 'a.sock') : undefined;
  const setFault = (text: unknown) => writeFileSync(join(folder, 'fault'), String(text));
  setFault(fault);
  const program = startNode([
    PROGRAM,
    JSON.stringify({ folder, path, shortTimers, options: { workers: 2, ...options } }),
  ]);
  const nextEvent = async () => JSON.parse(await program.nextLine());
  return { ...program, path, setFault, nextEvent };
}

async function running(options?: Record<string, unknown>) {
  const program = launch(options);
  const { pids, port } = await program.nextEvent();
  const address = program.path === undefined ? tcp(port) : `unix:${program.path}`;
  const pool = pooled([address, address]);
  await allUp(pool, 2);
  return { ...program, pids: pids as number[], pool };
}

test.each([
  ['a port', false],
  ['a Unix socket', true],
])('workers share %s, and restart one by one under load with no call lost', async (_, unix) => {
  const { child, pids, pool, nextEvent, path, exited, output } = await running({ unix });
  expect(new Set(await Promise.all(pool.connections.map((each) => each.call('pid'))))).toEqual(new Set(pids));
  let loaded = true;
  onTestFinished(() => {
    loaded = false;
  });
  const callers = Array.from({ length: 10 }, async () => {
    while (loaded) await pool.call('sleep', 20);
  });
  child.stdin.write('restart\n');
  const events = [await nextEvent(), await nextEvent(), await nextEvent()];
  loaded = false;
  await Promise.all(callers);
  // Each new worker is up while the one before it still runs, and only then is the next begun.
  expect(events).toMatchObject([{ up: 3 }, { up: 3 }, { restarted: true }]);
  expect(pids).not.toContain(await pool.call('pid'));
  if (path !== undefined) expect(statSync(path).mode & 0o777).toBe(0o600);
  child.kill('SIGTERM');
  expect([await exited, output.stderr, existsSync(path ?? '')]).toEqual([0, '', false]);
});

test('SIGTERM lets the calls under way finish, even when it reaches the workers too', async () => {
  const { child, pids, pool, exited } = await running();
  let answer = (): void => {};
  const asked = new Promise<void>((resolve) =>
    pool.on('message', (message) => {
      answer = () => void message.accept();
      resolve();
    }),
  );
  const call = pool.call('hold');
  await asked;
  child.kill('SIGTERM');
  for (const pid of pids) process.kill(pid, 'SIGTERM');
  while (pool.state !== 'connecting') await next(pool, 'state');
  answer();
  expect([await call, await exited]).toEqual(['done', 0]);
});

test('a dead worker is replaced, ever more slowly while its replacements fail', async () => {
  const { pids, pool, nextEvent, setFault } = await running({ workers: 1, unix: true });
  setFault('throw');
  process.kill(pids[0], 'SIGKILL');
  expect([await nextEvent(), await nextEvent()]).toEqual([
    { down: expect.stringContaining('SIGKILL'), retryIn: 100 },
    { down: expect.stringContaining('The database is away'), retryIn: 200 },
  ]);
  setFault('');
  expect(await pool.call('pid')).not.toBe(pids[0]);
});

test('a restart into broken code fails, and the old workers go on', async () => {
  const { child, pids, pool, nextEvent, setFault } = await running();
  setFault('throw');
  child.stdin.write('restart\n');
  expect(await nextEvent()).toEqual({ failed: expect.stringContaining('The database is away') });
  expect(new Set(await Promise.all(pool.connections.map((each) => each.call('pid'))))).toEqual(new Set(pids));
});

test('a worker that does not drain is killed after stopTimeout', async () => {
  const { child, pool, exited, output } = await running({ workers: 1, stopTimeout: 50 });
  const asked = vi.fn();
  pool.on('message', asked);
  const call = pool.call('hold');
  await vi.waitUntil(() => asked.mock.calls.length > 0, 20_000);
  child.kill('SIGINT');
  await expect(call).rejects.toMatchObject({ code: 'CONNECTION_CLOSED' });
  expect([await exited, output.stderr]).toEqual([0, expect.stringContaining('did not stop within stopTimeout')]);
});

test.each([
  ['the primary is killed', 'SIGKILL', 0],
  ["the server's closeTimeout is longer than the default stopTimeout", 'SIGTERM', 2500],
] as const)('a call under way finishes when %s', async (_, signal, delay) => {
  const { child, pool, exited } = await running({ workers: 1, shortTimers: true });
  const asked = next(pool, 'message');
  const call = pool.call('hold');
  const question = await asked;
  child.kill(signal);
  while (pool.state !== 'connecting') await next(pool, 'state');
  await sleep(delay);
  void question.accept();
  expect(await call).toBe('done');
  await exited;
});

test("a worker waits for one of Node's servers, whose close() returns no promise", async () => {
  const { child, nextEvent, exited } = launch({ workers: 1, fault: 'http' });
  const response = await fetch(`http://127.0.0.1:${(await nextEvent()).port}`);
  child.kill('SIGTERM');
  expect([await response.text(), await exited]).toEqual(['begun, done', 0]);
});

test.each([
  [{ fault: 'throw' }, 'could not start: Error: The database is away'],
  [{ fault: 'exit' }, 'exited with code 3'],
  [{ fault: 'forget' }, 'must return its server'],
  [{ fault: 'hang', startTimeout: 50 }, 'did not start within startTimeout'],
])('with %j the start fails, and says why', async (options, reason) => {
  const { exited, output } = launch(options);
  expect([await exited, output.stderr]).toEqual([1, expect.stringContaining(reason)]);
});

test('bad options are refused by name', async () => {
  const start = () => ({ close() {} });
  await expect(runCluster(start, { workers: 0 })).rejects.toThrow('workers');
  await expect(runCluster(start, { stopTimeout: Number.NaN })).rejects.toThrow('stopTimeout');
  await expect(runCluster(start, { workers: 1.5 })).rejects.toThrow('whole number');
  await expect(runCluster(start, { closeTimeout: 5 } as never)).rejects.toThrow('no option "closeTimeout"');
  await expect(runCluster(start, { worker: 5 } as never)).rejects.toThrow('write workers');
  await expect(runCluster(start, 4 as never)).rejects.toThrow('one object of options');
  await expect(Reflect.apply(runCluster, null, [start, {}, {}])).rejects.toThrow('one object of options');
  await expect(runCluster(undefined as never)).rejects.toThrow('takes a function');
});
