import type { Connection } from '../connection/connection.js';
import { clientSetup } from '../connection/setup.js';
import { connectionFailed, describe, SocketyError } from '../errors.js';
import { timerDelay } from '../support/timer.js';
import type { Dialler, Target } from './dialler.js';
import { HealthWatch } from './health-watch.js';
import type { BasePoolOptions, Settings } from './options.js';

/** A connection that ends sooner counts as a failed attempt, so a server that drops each client is not hammered. */
const STABLE_AFTER = 1000;

/** @internal */
export interface MemberOwner {
  onDial(connection: Connection): void;
  onUp(member: Member, connection: Connection): void;
  onDown(member: Member, error: SocketyError, retryIn: number): void;
}

/** @internal Keeps one connection to one address. Each attempt resolves the name and asks for credentials anew. */
export class Member {
  readonly target: Target;
  /** Set while it is up. */
  connection: Connection | null = null;
  /** Why it is down. Null while it is up, and until the first attempt has ended. */
  error: SocketyError | null = null;
  /** Set while it is up, if the pool asks for health. */
  health: HealthWatch | null = null;
  /** Stands for the attempt under way or the connection that it made, so that news of an earlier one is ignored. */
  private attempt: symbol | null = null;
  private failures = 0;
  private upSince = 0;
  private redials = true;
  private timer: NodeJS.Timeout | undefined = undefined;

  constructor(
    readonly address: string,
    private readonly owner: MemberOwner,
    private readonly dialler: Dialler,
    private readonly options: BasePoolOptions,
    private readonly settings: Settings,
  ) {
    this.target = { address: dialler.parse(address), records: [] };
  }

  /** It is neither up nor connecting. */
  get backingOff(): boolean {
    return this.attempt === null;
  }

  /** It was refused with credentials that will be the same next time. */
  get lockedOut(): boolean {
    const { credentials } = this.options;
    return this.error?.code === 'UNAUTHORIZED' && credentials !== undefined && typeof credentials !== 'function';
  }

  async dial(): Promise<void> {
    const attempt = Symbol();
    this.attempt = attempt;
    try {
      const credentials = await this.askForCredentials(attempt);
      if (this.attempt !== attempt) return;
      clearTimeout(this.timer);
      this.watch(this.open(credentials), attempt);
    } catch (cause) {
      this.lose(attempt, connectionFailed(describe(cause), cause));
    }
  }

  /** Lets an attempt under way go on, and makes no other. */
  stopRedialling(): void {
    this.redials = false;
    if (this.attempt === null) clearTimeout(this.timer);
  }

  /** Forgets its connection, which is the pool's to close. */
  stop(): void {
    clearTimeout(this.timer);
    this.health?.stop();
    this.attempt = this.connection = this.health = null;
  }

  private askForCredentials(attempt: symbol): unknown {
    const { credentials } = this.options;
    if (typeof credentials !== 'function') return credentials;
    const { handshakeTimeout } = this.settings;
    this.after(handshakeTimeout, () =>
      this.lose(attempt, connectionFailed(`credentials() took over handshakeTimeout, ${handshakeTimeout} ms`)),
    );
    // Async, so that even a throw is reported only once the pool's maker could listen.
    return (async () => credentials())();
  }

  private open(credentials: unknown): Connection {
    return this.dialler.dial(this.target, clientSetup({ ...this.options, credentials, interceptors: [] }));
  }

  private watch(connection: Connection, attempt: symbol): void {
    const onEnd = (error?: SocketyError): void =>
      this.lose(attempt, error ?? new SocketyError('CONNECTION_CLOSED', 'The connection was closed in good order'));
    this.owner.onDial(connection);
    connection.on('draining', onEnd).on('close', onEnd);
    connection.on('ready', () => {
      if (this.attempt !== attempt) return;
      this.connection = connection;
      this.error = null;
      this.upSince = performance.now();
      const { healthInterval } = this.settings;
      if (Number.isFinite(healthInterval)) this.health = new HealthWatch(connection, healthInterval);
      this.owner.onUp(this, connection);
    });
  }

  private lose(attempt: symbol, error: SocketyError): void {
    if (this.attempt !== attempt) return;
    if (this.connection !== null && performance.now() - this.upSince >= STABLE_AFTER) this.failures = 0;
    this.stop();
    this.error = error;
    const { reconnectDelay, maxReconnectDelay } = this.settings;
    // Anywhere from zero up, which spreads the clients of one server the most.
    const delay = Math.ceil(Math.random() * Math.min(reconnectDelay * 2 ** this.failures++, maxReconnectDelay));
    if (this.redials) this.after(delay, () => void this.dial());
    this.owner.onDown(this, error, delay);
  }

  private after(delay: number, work: () => void): void {
    this.timer = setTimeout(work, timerDelay(delay));
  }
}
