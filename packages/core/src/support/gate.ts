import { Queue } from './queue.js';

/** Lets a bounded number of tasks run at once, in order of arrival. */
export class Gate {
  private readonly waiting = new Queue<() => void>();

  constructor(private free: number) {}

  async run<Result>(task: () => Promise<Result>): Promise<Result> {
    if (this.free > 0) this.free--;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    try {
      return await task();
    } finally {
      const next = this.waiting.shift();
      if (next === undefined) this.free++;
      else next();
    }
  }
}
