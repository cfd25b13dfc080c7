import type { Worker } from 'node:cluster';
import { EventEmitter } from 'node:events';
import { SocketyError } from '../index.js';
import { Child } from './child.js';

/** The wait before a dead worker is replaced. It doubles for as long as the replacements die young. */
const FIRST_DELAY = 100;
const MAX_DELAY = 10_000;
const STABLE_AFTER = 10_000;

export interface ClusterOptions {
  /** One for each core by default. */
  readonly workers?: number | undefined;
  /** Milliseconds for a worker to start, after which it is killed. 30 s by default. */
  readonly startTimeout?: number | undefined;
  /** Milliseconds for a worker to drain, after which it is killed. 15 s by default, or as long as a `Server` takes. */
  readonly stopTimeout?: number | undefined;
}

/** @internal */
export interface Settings extends Required<ClusterOptions> {
  /** A `Server` ends its own drain, at `closeTimeout`. Unless `stopTimeout` was given, it is not cut short. */
  readonly waitsForServers: boolean;
}

export interface ClusterEvents {
  /** A worker's server is up. */
  up: [worker: Worker];
  /** A worker ended unasked, and is replaced in `retryIn` milliseconds. With no listener, it is logged. */
  down: [death: { readonly worker: Worker; readonly error: SocketyError; readonly retryIn: number }];
  close: [];
}

/** The place of one worker, which is kept filled. */
interface Slot {
  child: Child | null;
  failures: number;
  timer?: NodeJS.Timeout;
}

/** Keeps the workers running, from the primary process. Make one with `runCluster`. */
export class Cluster extends EventEmitter<ClusterEvents> {
  /** @internal */
  private readonly slots: readonly Slot[];
  /** @internal Those that start or drain too. */
  private readonly children = new Set<Child>();
  private restarting: Promise<unknown> = Promise.resolve();
  private closing: Promise<void> | null = null;

  /** @internal */
  constructor(private readonly settings: Settings) {
    super();
    this.slots = Array.from({ length: settings.workers }, () => ({ child: null, failures: 0 }));
  }

  /** The workers whose server is up. */
  get workers(): Worker[] {
    return this.slots.flatMap(({ child }) => child?.worker ?? []);
  }

  /**
   * Replaces the workers one by one, each only once its successor is up, so the new code on disk takes over.
   * If a successor fails to start, it rejects and the remaining workers go on.
   */
  restart(): Promise<void> {
    const restart = this.restarting.then(async () => {
      for (const slot of this.slots) await this.fill(slot);
    });
    this.restarting = Promise.allSettled([restart]);
    return restart;
  }

  /** Drains every worker, and resolves once all have ended. It never rejects. */
  close(): Promise<void> {
    this.closing ??= this.drain();
    return this.closing;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** @internal */
  async start(): Promise<void> {
    const [first, ...others] = this.slots;
    try {
      // Alone, so that a fault shows once, and no two workers race to remove a stale socket file.
      await this.fill(first);
      await Promise.all(others.map((slot) => this.fill(slot)));
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  /** @internal Starts a worker, and then stops the one whose place it takes. */
  private async fill(slot: Slot): Promise<void> {
    const child = this.spawn();
    const error = await child.started;
    if (error !== null) throw error;
    await this.install(slot, child);
  }

  /** @internal */
  private async replace(slot: Slot): Promise<void> {
    const child = this.spawn();
    const error = await child.started;
    if (error === null) await this.install(slot, child);
    else if (slot.child === null) this.onDeath(slot, child, error);
  }

  /** @internal */
  private spawn(): Child {
    if (this.closing !== null) throw new SocketyError('CANCELLED', 'The cluster is closed');
    const child = new Child(this.settings.startTimeout);
    this.children.add(child);
    void child.exited.then(() => this.children.delete(child));
    return child;
  }

  /** @internal */
  private async install(slot: Slot, child: Child): Promise<void> {
    const { child: previous } = slot;
    const since = performance.now();
    clearTimeout(slot.timer);
    slot.child = child;
    void child.exited.then((error) => {
      if (slot.child !== child) return;
      if (performance.now() - since >= STABLE_AFTER) slot.failures = 0;
      this.onDeath(slot, child, error);
    });
    const stopped = previous?.stop(this.settings.stopTimeout);
    this.emit('up', child.worker);
    await stopped;
  }

  /** @internal */
  private onDeath(slot: Slot, { worker }: Child, error: SocketyError): void {
    slot.child = null;
    if (this.closing !== null) return;
    const retryIn = Math.min(FIRST_DELAY * 2 ** slot.failures++, MAX_DELAY);
    clearTimeout(slot.timer);
    slot.timer = setTimeout(() => void this.replace(slot), retryIn);
    if (!this.emit('down', { worker, error, retryIn })) console.error(`sockety: ${error.message}`);
  }

  private async drain(): Promise<void> {
    for (const { timer } of this.slots) clearTimeout(timer);
    await Promise.all(Array.from(this.children, (child) => child.stop(this.settings.stopTimeout)));
    this.emit('close');
  }
}
