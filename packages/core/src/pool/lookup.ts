import { connectionFailed, describe, type SocketyError } from '../errors.js';
import { clock } from '../platform.js';
import { NEVER } from '../session/ports.js';
import type { Settings } from './options.js';
import { backoff, type Prospect } from './prospect.js';
import { Timer } from './timer.js';

/** However many peers are lost, they cause at most one lookup in this many milliseconds. */
const MIN_GAP = 250;

/** @internal */
export interface LookupOwner<Item> {
  find(): Promise<readonly Item[]>;
  /** The list is never empty. */
  onFound(items: readonly Item[]): void;
  onFailed(error: SocketyError, retryIn: number): void;
}

/** @internal Asks for a list again and again, one question at a time: the records of a name, or a pool's addresses. */
export class Lookup<Item> implements Prospect {
  readonly lockedOut = false;
  error: SocketyError | null = null;
  /** Whether it has ever had a list. */
  answered = false;
  /** Since the last list. */
  failures = 0;
  /** Stands for the question under way, so that a late answer to an earlier one is ignored. */
  private question: symbol | null = null;
  private askedAt = -NEVER;
  private dueAt = NEVER;
  private repeats = true;
  private readonly timer = new Timer();

  constructor(
    readonly address: string,
    private readonly owner: LookupOwner<Item>,
    private readonly settings: Settings,
  ) {}

  get backingOff(): boolean {
    return this.question === null;
  }

  async ask(): Promise<void> {
    const question = Symbol();
    const { handshakeTimeout } = this.settings;
    this.question = question;
    this.askedAt = clock.now();
    this.dueAt = NEVER;
    this.timer.set(handshakeTimeout, () =>
      this.fail(connectionFailed(`the lookup took over handshakeTimeout, ${handshakeTimeout} ms`)),
    );
    const outcome = await this.owner.find().catch((cause) => connectionFailed(describe(cause), cause));
    if (this.question !== question) return;
    if (outcome instanceof Error) this.fail(outcome);
    else if (outcome.length === 0) this.fail(connectionFailed('the lookup found no address'));
    else this.succeed(outcome);
  }

  /** Brings the next question forward, since the list may have changed. */
  askWithin(delay: number): void {
    this.askBy(Math.max(clock.now() + delay, this.askedAt + MIN_GAP));
  }

  /** Lets a question under way go on, and asks no other. */
  stopRetrying(): void {
    this.repeats = false;
    if (this.question === null) this.timer.clear();
  }

  stop(): void {
    this.question = null;
    this.stopRetrying();
  }

  private succeed(items: readonly Item[]): void {
    this.answered = true;
    this.failures = 0;
    this.finish(null, this.settings.resolveInterval);
    this.owner.onFound(items);
  }

  private fail(error: SocketyError): void {
    const { settings } = this;
    const delay = Math.min(backoff(settings, this.failures++), settings.resolveInterval);
    this.finish(error, delay);
    this.owner.onFailed(error, delay);
  }

  private finish(error: SocketyError | null, delay: number): void {
    this.error = error;
    this.question = null;
    this.timer.clear();
    this.askBy(clock.now() + delay);
  }

  private askBy(time: number): void {
    this.dueAt = Math.min(this.dueAt, time);
    if (this.repeats && this.question === null) this.timer.set(this.dueAt - clock.now(), () => void this.ask());
  }
}
