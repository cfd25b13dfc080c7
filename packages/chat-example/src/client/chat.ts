import { FileTransfer, type Pool } from 'sockety';
import { userPath } from '../program.js';
import { Action } from '../protocol.js';
import { Seat } from '../seat.js';
import { messageOf } from '../text.js';
import { fetchFile, type OnProgress, sendFile } from '../transfers.js';
import { notice, render } from './render.js';
import { Screen } from './screen.js';

interface Command {
  readonly argument?: string;
  readonly about: string;
  run(argument: string): unknown;
}

/** One user's chat: it turns lines into calls, and events into lines. */
export class Chat {
  private readonly commands = new Map<string, Command>([
    ['/name', { argument: '<name>', about: 'change your name', run: (name) => this.pool.call(Action.Rename, name) }],
    ['/users', { about: 'list who is here', run: () => this.listUsers() }],
    ['/send', { argument: '<file>', about: 'share a file', run: (path) => this.send(unquote(path)) }],
    ['/get', { argument: '<id>', about: 'save a shared file', run: (id) => this.get(id) }],
    ['/help', { about: 'show this list', run: () => this.help() }],
    ['/quit', { about: 'leave, as Ctrl-C does', run: () => this.quit() }],
  ]);
  private readonly screen = new Screen(
    () => [...this.commands.keys(), ...Array.from(this.seat.others, (name) => `@${name}`)],
    () => this.quit(),
  );
  private readonly seat: Seat;
  private left = false;
  private transfer: Promise<void> | null = null;
  private progress = '';

  /** The pool reconnects by itself, and holds the lines that are entered meanwhile. */
  constructor(
    private readonly pool: Pool,
    name: string,
    private readonly downloads: string,
  ) {
    this.seat = new Seat(pool, name, {
      onEvent: (event, own) => {
        // The terminal already shows what the user typed.
        if (!own || event.kind === 'renamed') this.screen.show(...render(event, this.seat.name, own));
      },
      onNotice: (text) => this.left || this.screen.show(notice(text)),
      onChange: () => this.updatePrompt(),
    });
  }

  /** Resolves when the user leaves. Rejects if the first attempt to join fails. */
  async run(): Promise<void> {
    const { pool } = this;
    try {
      await this.seat.take();
      this.screen.show(notice('/help lists the commands'));
      for await (const line of this.screen) {
        const entered = this.attempt(() => this.enter(line.trim()));
        if (pool.state === 'open') await entered;
      }
      await this.transfer;
    } catch (error) {
      if (!this.left) throw error;
    } finally {
      this.quit();
    }
  }

  quit(): void {
    this.left = true;
    this.screen.close();
    this.pool.destroy();
  }

  private enter(line: string): unknown {
    if (line === '') return undefined;
    if (!line.startsWith('/')) return this.pool.call(Action.Say, line);
    const [word] = line.split(' ', 1);
    const argument = line.slice(word.length).trim();
    const command = this.commands.get(word);
    if (command === undefined) throw new Error(`There is no command ${word}. /help lists them`);
    if (command.argument !== undefined && argument === '') throw new Error(`Usage: ${word} ${command.argument}`);
    return command.run(argument);
  }

  private async listUsers(): Promise<void> {
    const names = await this.pool.call<string[]>(Action.Users);
    this.screen.show(notice(`Here now: ${names.join(', ')}`));
  }

  private send(path: string): void {
    this.startTransfer('sending', async (onProgress) => {
      await sendFile(this.pool, await FileTransfer.fs(userPath(path)), onProgress);
      return `You shared ${path}`;
    });
  }

  private get(id: string): void {
    this.startTransfer('saving', async (onProgress) => {
      // `saveTo` stays inside the folder, and replaces nothing.
      return `Saved ${await fetchFile(this.pool, id, (file) => file.saveTo(this.downloads), onProgress)}`;
    });
  }

  /** Runs a transfer in the background, with its progress in the prompt. It resolves with what to say of it. */
  private startTransfer(verb: string, transfer: (onProgress: OnProgress) => Promise<string>): void {
    if (this.transfer !== null) throw new Error('One file at a time: wait for the one under way');
    const onProgress: OnProgress = (percent) => {
      this.progress = `[${verb} ${percent}%] `;
      this.updatePrompt();
    };
    this.transfer = this.attempt(async () => this.screen.show(notice(await transfer(onProgress)))).then(() => {
      this.transfer = null;
      this.progress = '';
      this.updatePrompt();
    });
  }

  private help(): void {
    for (const [word, { argument = '', about }] of this.commands) {
      this.screen.show(notice(`${word} ${argument}`.padEnd(15) + about));
    }
    this.screen.show(notice('Mention someone with @name. Tab completes names and commands'));
  }

  /** Shows a failure, and lets the chat go on. */
  private async attempt(work: () => unknown): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!this.left) this.screen.show(['error', `! ${messageOf(error)}`]);
    }
  }

  private updatePrompt(): void {
    this.screen.setPrompt(`${this.seat.joined ? '' : '[offline] '}${this.progress}${this.seat.name}> `);
  }
}

/** Terminals put quotes around the path of a file that is dropped on them. */
function unquote(path: string): string {
  return path.replace(/^(['"])(.*)\1$/, '$2');
}
