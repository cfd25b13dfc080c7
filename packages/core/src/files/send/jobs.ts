import { Gate } from '../../support/gate.js';

/** Runs a few tasks at once. The first that throws stops the rest. */
export class Jobs {
  private readonly stopping = new AbortController();
  private readonly gate: Gate;
  private readonly unfinished = new Set<Promise<void>>();
  readonly signal: AbortSignal = this.stopping.signal;

  constructor(
    width: number,
    private readonly outer: AbortSignal,
  ) {
    this.gate = new Gate(width);
  }

  add(task: () => Promise<void>): void {
    const job: Promise<void> = this.gate
      .run(async () => (this.signal.aborted ? undefined : task()))
      .catch((error: unknown) => this.stopping.abort(error))
      .finally(() => this.unfinished.delete(job));
    this.unfinished.add(job);
  }

  /** Runs `plan`, which adds the tasks, and waits until none is left. Rejects with the first error. */
  async run(plan: () => Promise<void>): Promise<void> {
    this.outer.throwIfAborted();
    const stop = (): void => this.stopping.abort(this.outer.reason);
    this.outer.addEventListener('abort', stop);
    await plan().catch((error: unknown) => this.stopping.abort(error));
    await Promise.all(this.unfinished);
    this.outer.removeEventListener('abort', stop);
    this.signal.throwIfAborted();
  }
}
