import type { WriteStream } from 'node:tty';

const BAR_WIDTH = 24;

/** One line on a terminal, redrawn for each round. Writes nothing to a file or a pipe. */
export class Progress {
  private readonly startedAt = Date.now();
  private done = 0;

  constructor(
    private readonly output: WriteStream,
    private readonly total: number,
  ) {}

  /** Shows that the named round is starting. */
  advance(name: string): void {
    const { done, total, output } = this;
    this.done++;
    if (!output.isTTY) return;
    const bar = '█'.repeat(Math.round((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, '░');
    const secondsLeft = Math.ceil((((Date.now() - this.startedAt) / done) * (total - done)) / 1000);
    const line = `${bar} ${done + 1}/${total} ${name}${done > 0 ? `, about ${secondsLeft} s left` : ''}`;
    this.clear();
    output.write(line.slice(0, (output.columns || 80) - 1));
  }

  clear(): void {
    if (!this.output.isTTY) return;
    this.output.cursorTo(0);
    this.output.clearLine(0);
  }
}
