import { clearScreenDown, createInterface, cursorTo, type Interface, moveCursor } from 'node:readline';
import { printable } from '../text.js';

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
    this.erasePrompt();
    process.stdout.write(`${line}\n`);
    this.redraw();
  }

  setPrompt(prompt: string): void {
    this.erasePrompt();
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

  private erasePrompt(): void {
    if (!this.interactive || this.closed) return;
    moveCursor(process.stdout, 0, -this.readline.getCursorPos().rows);
    cursorTo(process.stdout, 0);
    clearScreenDown(process.stdout);
    // Or else readline would move up again, over the rows of input that had wrapped. It has no public way to say so.
    Object.assign(this.readline, { prevRows: 0 });
  }

  private redraw(): void {
    if (this.interactive && !this.closed) this.readline.prompt(true);
  }
}
