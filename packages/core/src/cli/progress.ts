import type { EntryResult, Progress, Report } from '../files/index.js';
import { showStatus } from './terminal.js';

const REDRAW_INTERVAL = 100;
const BAR_WIDTH = 24;
const UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), UNITS.length - 1);
  return `${(bytes / 1000 ** power).toFixed(power === 0 ? 0 : 1)} ${UNITS[power]}`;
}

/** The line for an entry that was copied, or null. A folder has one only if it is empty, since no other shows it. */
export function lineFor({ state, kind, size, name }: EntryResult): string | null {
  if (state !== 'copied') return null;
  return kind !== 'folder' ? name : size === 0 ? `${name}/` : null;
}

export const alreadyThere = ({ unchanged }: Report): string => (unchanged === 0 ? '' : `; ${unchanged} already there`);

/** A bar with a rate, drawn on a terminal until it is stopped. */
export class ProgressBar {
  private readonly began = performance.now();
  private readonly timer = setInterval(() => this.draw(), REDRAW_INTERVAL).unref();
  private progress: Progress | null = null;

  readonly update = (progress: Progress): void => {
    this.progress = progress;
  };

  stop(): void {
    clearInterval(this.timer);
    showStatus('');
  }

  /** As in "3 files, 2.1 MB in 0.2 s (10.5 MB/s); 7 already there". */
  summarise(report: Report): string {
    const { copied, movedBytes } = report;
    const pace = `${this.seconds.toFixed(1)} s (${this.rate(movedBytes)})`;
    return `${count(copied, 'file')}, ${formatBytes(movedBytes)} in ${pace}${alreadyThere(report)}`;
  }

  private get seconds(): number {
    return (performance.now() - this.began) / 1000;
  }

  private rate(bytes: number): string {
    return `${formatBytes(bytes / this.seconds)}/s`;
  }

  private draw(): void {
    if (this.progress === null) return;
    const { files, bytes, totalFiles, totalBytes, movedBytes } = this.progress;
    // Files count too, so that empty ones move the bar and it is full only when the last is saved.
    const share = Math.min((bytes + files) / Math.max(totalBytes + totalFiles, 1), 1);
    const bar = '#'.repeat(share * BAR_WIDTH).padEnd(BAR_WIDTH, '-');
    const sizes = `${formatBytes(bytes)} of ${formatBytes(totalBytes)}`;
    const counts = totalFiles > 1 ? `  ${files}/${totalFiles}` : '';
    showStatus(`[${bar}] ${Math.floor(share * 100)}%  ${sizes}  ${this.rate(movedBytes)}${counts}`);
  }
}
