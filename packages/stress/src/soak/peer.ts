// A process that sends and serves mixed traffic on every connection that it has, whichever end dialled.
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep, setImmediate as turn } from 'node:timers/promises';
import { type Connection, connect, createSecureServer, createServer, SocketyError, secureConnect } from 'sockety';
import { Random } from '../random.js';
import { type Address, type Assignment, HANG_TIME, type Report } from './messages.js';
import { createHandler, OPERATIONS } from './traffic.js';

const LANES = 4;
const REPORT_INTERVAL = 500;
const REDIAL_DELAY = 50;
/** Low enough for a burst to reach, and above what the calls back of all lanes can take. */
const LIMITS = { maxRunningHandlers: 32, maxMemory: 32 * 1024 * 1024 };

const assignment: Assignment = JSON.parse(process.argv[2]);
const random = new Random(assignment.seed);
const operations = Object.entries(OPERATIONS);
let counts: Record<string, number> = {};

const report = (message: Report): void => void process.send?.(message);
const find = (text: string): void => report({ kind: 'finding', text });

function count(name: string): void {
  counts[name] = (counts[name] ?? 0) + 1;
}

/** Only the loss of its connection excuses a failure. */
const isExcused = (connection: Connection, error: unknown): boolean =>
  error instanceof SocketyError && error.code === 'CONNECTION_CLOSED' && connection.state !== 'open';

const handler = createHandler((message, error) => {
  const cancelled = error instanceof SocketyError && (message.action === 'stream' || message.signal.aborted);
  if (!cancelled && !isExcused(message.connection, error)) find(`handling ${message.action} failed: ${error.stack}`);
});

async function runLane(connection: Connection): Promise<void> {
  while (connection.state === 'open') {
    const [name, operate] = random.pick(operations);
    const watchdog = setTimeout(find, HANG_TIME, `one of the ${name} hangs`);
    try {
      await operate(connection, random);
      count(name);
    } catch (error) {
      if (isExcused(connection, error)) count('operations that failed with their connection');
      else find(`one of the ${name} failed: ${(error as Error).stack}`);
    }
    clearTimeout(watchdog);
    await turn();
  }
}

async function exercise(connection: Connection): Promise<void> {
  connection.on('message', handler).on('error', (error) => {
    const lost = error instanceof SocketyError && error.code.startsWith('CONNECTION_');
    if (!lost) find(`a connection failed: ${error.stack}`);
  });
  await connection.ready();
  await Promise.all(Array.from({ length: LANES }, () => runLane(connection)));
}

async function keepDialling(address: Address): Promise<never> {
  for (;;) {
    const connection =
      typeof address === 'number'
        ? secureConnect(address, '127.0.0.1', { ...LIMITS, ca: assignment.tls.cert, servername: 'localhost' })
        : connect(address, LIMITS);
    await exercise(connection).then(
      () => count('connections that ended'),
      () => count('dials that found no server'),
    );
    if (address === assignment.steadyAddress) find('the connection to the steady server ended');
    await connection.close();
    await sleep(REDIAL_DELAY);
  }
}

async function serve(address: Address): Promise<Address> {
  const server =
    typeof address === 'number' ? createSecureServer({ ...LIMITS, ...assignment.tls }) : createServer(LIMITS);
  server.on('connection', exercise);
  process.on('SIGTERM', () => server.close().then(() => process.exit()));
  if (typeof address === 'string') return server.listen(address).then(() => address);
  await server.listen(address, '127.0.0.1');
  return (server.address() as AddressInfo).port;
}

function reportProgress(): void {
  globalThis.gc?.();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  report({ kind: 'progress', counts, memory: { heap: heapUsed, buffers: arrayBuffers } });
  counts = {};
}

async function main(): Promise<void> {
  process.on('disconnect', () => process.exit());
  setInterval(reportProgress, REPORT_INTERVAL);
  for (const address of assignment.dial ?? []) void keepDialling(address);
  report({ kind: 'started', address: assignment.listen === undefined ? undefined : await serve(assignment.listen) });
}

void main();
