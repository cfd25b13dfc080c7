/** What a worker runs: a `Server`, or anything else that can be closed gracefully. */
export interface Closable {
  close(): unknown;
}

/** @internal What a worker tells the primary, once. */
export type Report = { readonly sockety: 'started' } | { readonly sockety: 'failed'; readonly reason: string };

/** @internal Ctrl-C sends SIGINT to the primary and to every worker. */
export const STOP_SIGNALS = ['SIGTERM', 'SIGINT'] as const;

/** @internal Runs in a worker: starts its server, and drains it on a signal. */
export async function work(start: () => Closable | Promise<Closable>): Promise<void> {
  const started = startOrExit(start);
  const signalled = new Promise((resolve) => {
    for (const signal of STOP_SIGNALS) process.on(signal, resolve);
  });
  void Promise.all([started, signalled]).then(async ([server]) => {
    await server.close();
    process.exit();
  });
  await started;
  await report({ sockety: 'started' });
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
