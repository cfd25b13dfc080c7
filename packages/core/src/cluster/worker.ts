import cluster from 'node:cluster';
import { once } from 'node:events';
import net from 'node:net';
import { Server } from '../index.js';
import { timerDelay } from '../support/timer.js';
import type { Settings } from './cluster.js';

/** What a worker runs: a `Server`, or anything else that can be closed gracefully. */
export interface Closable {
  close(): unknown;
}

/** @internal What a worker tells the primary. */
export type Report =
  { readonly sockety: 'started' | 'draining' } | { readonly sockety: 'failed'; readonly reason: string };

/** @internal What the primary tells a worker. */
export const STOP = { sockety: 'stop' } as const;

/** @internal Ctrl-C sends SIGINT to the primary and to every worker. */
export const STOP_SIGNALS = ['SIGTERM', 'SIGINT'] as const;

const DRAINING_INTERVAL = 500;

/** @internal Runs in a worker: starts its server, and drains it when told to or when the primary is gone. */
export async function work(start: () => Closable | Promise<Closable>, settings: Settings): Promise<void> {
  const started = startOrExit(start);
  const signalled = new Promise((resolve) => {
    for (const signal of STOP_SIGNALS) process.on(signal, resolve);
  });
  process.on('message', (message: Partial<typeof STOP> | null) => message?.sockety === STOP.sockety && askToStop());
  let orphanTimer: NodeJS.Timeout | undefined;
  process.prependOnceListener('disconnect', () => {
    // Or Node would end the worker, and the calls that it serves, as soon as the primary is gone.
    if (cluster.worker !== undefined) cluster.worker.exitedAfterDisconnect = true;
    orphanTimer = setTimeout(() => process.exit(1), timerDelay(settings.stopTimeout));
    askToStop();
  });
  void Promise.all([started, signalled]).then(async ([server]) => {
    if (settings.waitsForServers && server instanceof Server) {
      setInterval(() => {
        orphanTimer?.refresh();
        void report({ sockety: 'draining' });
      }, DRAINING_INTERVAL);
    }
    const closing = server.close();
    // Node's own servers return no promise.
    await (closing instanceof net.Server ? once(closing, 'close') : closing);
    process.exit();
  });
  await started;
  await report({ sockety: 'started' });
}

/** As the signal, so that the program's own listeners hear of it too. */
function askToStop(): void {
  process.emit('SIGTERM', 'SIGTERM');
}

async function startOrExit(start: () => Closable | Promise<Closable>): Promise<Closable> {
  try {
    const server = await start();
    if (typeof server?.close !== 'function') throw new TypeError('The start function must return its server');
    return server;
  } catch (error) {
    await report({ sockety: 'failed', reason: String((error as Error | null)?.stack ?? error) });
    process.exit(1);
  }
}

function report(message: Report): Promise<unknown> {
  return new Promise((resolve) => process.send?.(message, resolve));
}
