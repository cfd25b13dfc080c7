import { clearScreenDown, createInterface, cursorTo, type Interface, moveCursor } from 'node:readline';
import { printable } from '../program.js';

const STYLES = { plain: '0', name: '1', notice: '2', error: '31', mention: '36', me: '1;30;43' } as const;

export type Span = readonly [style: keyof typeof STYLES, text: string];

/** The terminal: lines scroll by above the one that is being typed. */
export class Screen {
  private readonly readline: Interface;
  private readonly interactive = process.stdin.isTTY && process.stdout.isTTY;
  private readonly coloured = process.stdout.isTTY && process.stdout.hasColors();
  private readonly lines: AsyncIterableIterator<string>;
  private closed = false;

  /** `completions` gives the words that Tab can complete. */
  constructor(completions: () => string[], onInterrupt: () => void) {
    this.readline = createInterface({
      input: process.stdin,
      output: this.interactive ? process.stdout : undefined,
      prompt: '',
      completer(line: string): [string[], string] {
        const word = line.slice(line.lastIndexOf(' ') + 1);
        const matches = completions().filter((candidate) => word !== '' && candidate.startsWith(word));
        return [matches.map((match) => `${match} `), word];
      },
    });
    this.readline.on('SIGINT', onInterrupt);
    this.readline.on('line', () => this.redraw());
    this.readline.on('close', () => {
      this.erasePrompt();
      this.closed = true;
    });
    this.lines = this.readline[Symbol.asyncIterator]();
  }

  /** The lines that the user enters, until Ctrl-D or `close()`. */
  [Symbol.asyncIterator](): AsyncIterableIterator<string> {
    return this.lines;
  }

  /** All text reaches the terminal through here or `setPrompt`, so nothing that others send can act on it. */
  show(...spans: Span[]): void {
    const line = spans.map(([style, text]) => this.paint(style, printable(text))).join('');
    // To redraw input that has wrapped, readline first moves up by its rows.
    const rows = this.erasePrompt();
    process.stdout.write(`${line}\n${'\n'.repeat(rows)}`);
    this.redraw();
  }

  setPrompt(prompt: string): void {
    this.readline.setPrompt(this.paint('name', printable(prompt)));
    this.redraw();
  }

  close(): void {
    if (!this.closed) this.readline.close();
    // An open pipe would keep the process alive.
    process.stdin.destroy();
  }

  private paint(style: Span[0], text: string): string {
    return this.coloured && style !== 'plain' ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;
  }

  /** Returns the number of rows that it moved up by. */
  private erasePrompt(): number {
    if (!this.interactive || this.closed) return 0;
    const { rows } = this.readline.getCursorPos();
    moveCursor(process.stdout, 0, -rows);
    cursorTo(process.stdout, 0);
    clearScreenDown(process.stdout);
    return rows;
  }

  private redraw(): void {
    if (this.interactive && !this.closed) this.readline.prompt(true);
  }
}
