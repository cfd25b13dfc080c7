import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';

const MAIN = join(__dirname, '../dist/main.js');
const BRIEFLY = ['-t', '20ms', '-w', '0'];
const PATIENTLY = { timeout: 20_000 };

let folder = '';
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'bench-'));
});
afterEach(() => rmSync(folder, { recursive: true, force: true }));

function launch(...args) {
  const child = spawn(process.execPath, [MAIN, ...args], { env: { ...process.env, TMPDIR: folder } });
  onTestFinished(() => void child.kill());
  return child;
}

// Workers inherit stderr, so it ends only when the last of them is gone.
async function outcomeOf(child) {
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  return { stdout, stderr, code };
}

const bench = (...args) => outcomeOf(launch(...args));
const filters = (...names) => names.flatMap((name) => ['-f', name]);

async function measure(...args) {
  const { stdout, stderr, code } = await bench('--json', ...BRIEFLY, ...args);
  expect({ stderr, code }).toEqual({ stderr: '', code: 0 });
  const run = JSON.parse(stdout);
  const rows = run.tables.flatMap(({ scenario, rows }) => rows.map((row) => [`${row.suite}/${scenario}`, row.result]));
  for (const [name, result] of rows) expect(result.successRate, name).toBe(1);
  return { run, results: Object.fromEntries(rows) };
}

function workersOf(child) {
  return vi.waitFor(() => {
    const processes = execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' }).trim().split('\n');
    const pairs = processes.map((line) => line.trim().split(/\s+/).map(Number));
    const workers = pairs.filter(([, parent]) => parent === child.pid).map(([pid]) => pid);
    expect(workers).toHaveLength(2);
    return workers;
  }, PATIENTLY);
}

describe('a run', () => {
  it('measures with several workers, and is reported again from its JSON', async () => {
    const workers = ['-s', '2', '-c', '2', '-cc', '5', '-cn', '3'];
    const { run, results } = await measure(
      ...workers,
      ...filters('SOCKETY/pass', 'ws pass'),
      '-e',
      'TLS',
      '-e',
      'moleculer',
    );
    expect(Object.keys(results)).toEqual(['sockety/pass', 'ws/pass']);
    expect(run.tables[0]).toMatchObject({ concurrency: 5, connections: 3 });
    const { figure, bestPeer, measurement } = results['sockety/pass'];
    expect(bestPeer).toEqual({ to: 'ws', ratio: figure / results['ws/pass'].figure });
    expect(measurement.latency.p99).toBeGreaterThanOrEqual(measurement.latency.p50);
    for (const key of ['cpu', 'memory', 'allocated']) expect(measurement.server[key], key).toBeGreaterThan(0);
    expect(readdirSync(folder)).toEqual([]);

    const [saved, chart] = [join(folder, 'run.json'), join(folder, 'chart.svg')];
    writeFileSync(saved, JSON.stringify(run));
    const { stdout } = await bench('--load', saved, '--markdown', '--svg', chart, '-e', 'ws/');
    expect(stdout).toMatch(/^\| sockety \| +100% \|.*× ws +\|$/m);
    expect(stdout).not.toMatch(/^\| ws/m);
    expect(readFileSync(chart, 'utf8')).toContain('>sockety</text>');
  });

  it('gets right answers from every library', { timeout: 120_000 }, async () => {
    const rows = [
      'sockety-tls/file-disk',
      'sockety-unix/echo-1k',
      'http1-proxy/json',
      'http2-tls/msgpack-spread',
      'fastify/json',
      'grpc/items-two-way',
      'moleculer/stream-64b',
      'net/file-memory',
      'connect/msgpack-16',
      'socketio/serial',
      'sockety-ws/serial',
      'ws-records/rows-50-1gbit',
    ];
    const { results } = await measure('-cc', '2', ...filters(...rows));
    expect(Object.keys(results).sort()).toEqual(rows.sort());
    // The bare socket sends a size and the file, and is answered by a size.
    const { server, succeeded } = results['net/file-memory'].measurement;
    expect(server.wire).toBe(succeeded * (4 + 2 ** 20 + 4));
  });

  it('uses the servers of another process in remote mode', async () => {
    // Below the ephemeral range, since the servers take the ports that follow.
    const port = String(20_000 + (process.pid % 5000) * 2);
    const host = launch('--server-only', '-p', port);
    await once(host.stdout, 'data');
    const { run, results } = await measure('-r', '127.0.0.1', '-p', port, ...filters('-tls/code sockety', 'unix/code'));
    expect(Object.keys(results)).toEqual(['sockety-tls/code']);
    expect(run.remoteMachine.node).toBe(process.version);
  });
});

describe('a failure', () => {
  it.each([
    [['-t', '3'], 'Expected a duration such as 3s or 500ms'],
    [['-cc', '0'], "'--concurrency <count>' argument '0' is invalid"],
    [['--fast'], "unknown option '--fast'"],
    [['--published', 'nothing'], 'There is no table named'],
    [['-f', 'nothing'], 'No row matches'],
    [['--load', MAIN], 'Cannot load'],
  ])('of %j is explained', async (args, cause) => {
    expect(await bench(...args)).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining(cause) });
  });

  it('to listen is explained', async () => {
    const taken = createServer().listen(0, '127.0.0.1');
    await once(taken, 'listening');
    onTestFinished(() => void taken.close());
    const { code, stderr } = await bench('-f', 'ws/code', '-p', String(taken.address().port));
    expect(code).toBe(1);
    expect(stderr).toMatch(/ws\/code: server worker \d+: .*EADDRINUSE/);
  });

  it('of a worker is explained, and ends the others', async () => {
    const child = launch('-f', 'net/stream-64k', '-t', '60s');
    const [worker] = await workersOf(child);
    process.kill(worker, 'SIGKILL');
    const { code, stderr } = await outcomeOf(child);
    expect(code).toBe(1);
    expect(stderr).toContain(`worker ${worker}: killed by SIGKILL`);
  });

  it.each([
    ['SIGINT', 130],
    ['SIGKILL', null],
  ])('by %s leaves no worker', async (signal, code) => {
    const child = launch('-f', 'net/stream-64k', '-t', '60s');
    await workersOf(child);
    child.kill(signal);
    expect(await outcomeOf(child)).toMatchObject({ code });
  });
});
