import { type Connection, createPool, type Pool, type PoolOptions } from '../index.js';

/** How long a lost node is dialled: as long as Moleculer's registry remembers it. */
const FORGET_AFTER = 10 * 60_000;

/** @internal */
export interface DiallerOwner {
  onConnection(connection: Connection): void;
  onUnreachable(address: string, error: Error): void;
}

/** @internal Keeps a connection to each seed for ever, and to each other node until it has left. */
export class Dialler {
  private readonly pools = new Map<string, Pool>();

  constructor(
    private readonly options: PoolOptions,
    private readonly owner: DiallerOwner,
  ) {}

  dial(address: string, isSeed: boolean): void {
    if (this.pools.has(address)) return;
    const pool = createPool(address, this.options);
    let downSince: number | null = null;
    const forget = (): void => {
      if (isSeed) return;
      this.pools.delete(address);
      void pool.close();
    };
    this.pools.set(address, pool);
    pool.on('up', ({ connection }) => {
      downSince = null;
      connection.on('draining', forget);
      this.owner.onConnection(connection);
    });
    pool.on('down', ({ error }) => {
      // Once for each outage, and not for a connection that was up: its loss is reported as that of a node.
      if (downSince === null && error.code !== 'CONNECTION_CLOSED') this.owner.onUnreachable(address, error);
      downSince ??= performance.now();
      if (performance.now() - downSince > FORGET_AFTER) forget();
    });
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.pools.values(), (pool) => pool.close()));
  }
}
