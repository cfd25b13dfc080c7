import { showStatus } from './terminal.js';

const REDRAW_INTERVAL = 100;
const BAR_WIDTH = 24;
const UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];

export interface Amount {
  files: number;
  bytes: number;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), UNITS.length - 1);
  return `${(bytes / 1000 ** power).toFixed(power === 0 ? 0 : 1)} ${UNITS[power]}`;
}

/** A bar with a rate, drawn on a terminal until it is stopped. */
export class Progress {
  private readonly began = performance.now();
  private readonly timer = setInterval(() => this.draw(), REDRAW_INTERVAL).unref();

  constructor(
    private readonly total: Amount,
    private readonly measure: () => Amount,
  ) {}

  stop(): void {
    clearInterval(this.timer);
    showStatus('');
  }

  /** As in "3 files, 2.1 MB in 0.2 s (10.5 MB/s)". */
  summarise({ files, bytes }: Amount): string {
    return `${count(files, 'file')}, ${formatBytes(bytes)} in ${this.seconds.toFixed(1)} s (${this.rate(bytes)})`;
  }

  private get seconds(): number {
    return (performance.now() - this.began) / 1000;
  }

  private rate(bytes: number): string {
    return `${formatBytes(bytes / this.seconds)}/s`;
  }

  private draw(): void {
    const { total } = this;
    const done = this.measure();
    const bytes = Math.min(done.bytes, total.bytes);
    // Files count too, so that empty ones move the bar and it is full only when the last is saved.
    const share = Math.min((bytes + done.files) / Math.max(total.bytes + total.files, 1), 1);
    const bar = '#'.repeat(share * BAR_WIDTH).padEnd(BAR_WIDTH, '-');
    const sizes = `${formatBytes(bytes)} of ${formatBytes(total.bytes)}`;
    const files = total.files > 1 ? `  ${done.files}/${total.files}` : '';
    showStatus(`[${bar}] ${Math.floor(share * 100)}%  ${sizes}  ${this.rate(bytes)}${files}`);
  }
}
