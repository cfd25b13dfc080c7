import type { Connection } from '../connection/connection.js';
import { encodeCredentials, type Setup } from '../connection/setup.js';
import { connectionFailed, describe, SocketyError } from '../errors.js';
import { clock, detached } from '../platform.js';
import type { Dialler, Target } from './dialler.js';
import { Gauge } from './gauge.js';
import { HealthWatch } from './health-watch.js';
import type { Lookup } from './lookup.js';
import type { Settings } from './options.js';
import { backoff, type Prospect } from './prospect.js';
import { Timer } from './timer.js';

/** A connection that is lost sooner counts as a failed attempt, so a server that drops each client is not hammered. */
const STABLE_AFTER = 1000;
/** The same for one that is closed in good order. No server retires a connection this young for its age. */
const WELCOME_AFTER = 50;

/** @internal What all the members of one pool share. */
export interface MemberContext {
  readonly dialler: Dialler;
  readonly settings: Settings;
  /** What each connection is made with, but for the credentials. */
  readonly setup: Setup;
  readonly credentials: unknown;
  onDial(connection: Connection): void;
  onUp(member: Member, connection: Connection): void;
  onDown(member: Member, error: SocketyError, retryIn: number): void;
}

/** @internal Keeps one connection to one peer. Each attempt asks for credentials anew. */
export class Member implements Prospect {
  /** Set while it is up. */
  connection: Connection | null = null;
  error: SocketyError | null = null;
  /** Set while it is up, if the pool asks for health. */
  health: HealthWatch | null = null;
  /** Each connection has its own, since a balancer may have put another server behind it. */
  gauge = new Gauge();
  /** The attempt under way and the connection that it made. News of any other is ignored. */
  private attempt: { connection: Connection | null } | null = null;
  private failures = 0;
  private upSince = 0;
  private redials = true;
  /** Its last connection was closed in good order, so it waits only to keep out of a crowd. */
  private mayHurry = false;
  private readonly timer = new Timer();

  constructor(
    readonly address: string,
    public target: Target,
    /** That of the name that it is a record of. */
    readonly lookup: Lookup<string> | null,
    private readonly context: MemberContext,
  ) {}

  get backingOff(): boolean {
    return this.attempt === null;
  }

  get lockedOut(): boolean {
    const { credentials } = this.context;
    return this.error?.code === 'UNAUTHORIZED' && credentials !== undefined && typeof credentials !== 'function';
  }

  get unreachable(): boolean {
    return this.error?.code === 'CONNECTION_FAILED' || this.error?.code === 'TIMEOUT';
  }

  async dial(): Promise<void> {
    const { dialler, setup } = this.context;
    const attempt: Member['attempt'] = { connection: null };
    this.attempt = attempt;
    this.mayHurry = false;
    this.timer.clear();
    try {
      const credentials = encodeCredentials(await this.askForCredentials(attempt));
      if (this.attempt !== attempt) return;
      this.timer.clear();
      attempt.connection = dialler.dial(this.target, { ...setup, credentials });
      this.watch(attempt.connection, attempt);
    } catch (cause) {
      this.lose(attempt, connectionFailed(describe(cause), cause));
    }
  }

  /** A message waits for a peer. */
  hurry(): void {
    if (this.mayHurry && this.redials) void detached(() => this.dial());
  }

  /** Lets an attempt under way go on, and makes no other. */
  stopRetrying(): void {
    this.redials = false;
    if (this.attempt === null) this.timer.clear();
  }

  /** Forgets its connection, which is the pool's to close. */
  stop(): void {
    this.timer.clear();
    this.health?.stop();
    this.attempt = this.connection = this.health = null;
  }

  /** Stops for good. Its connection closes once the work on it is done, however long that takes. */
  leave(): void {
    const connection = this.attempt?.connection;
    this.stopRetrying();
    this.stop();
    if (connection?.state === 'connecting') void connection.close();
    else connection?.session.retire();
  }

  private askForCredentials(attempt: object): unknown {
    const { credentials, settings } = this.context;
    if (typeof credentials !== 'function') return credentials;
    const { handshakeTimeout } = settings;
    this.timer.set(handshakeTimeout, () =>
      this.lose(attempt, connectionFailed(`credentials() took over handshakeTimeout, ${handshakeTimeout} ms`)),
    );
    // Async, so that even a throw is reported only once the pool's maker could listen.
    return (async () => credentials())();
  }

  private watch(connection: Connection, attempt: object): void {
    const onEnd = (error?: SocketyError): void =>
      this.lose(attempt, error ?? new SocketyError('CONNECTION_CLOSED', 'The connection was closed in good order'));
    this.context.onDial(connection);
    connection.on('draining', onEnd).on('close', onEnd);
    connection.on('ready', () => {
      if (this.attempt !== attempt) return;
      this.connection = connection;
      this.error = null;
      this.gauge = new Gauge();
      this.upSince = clock.now();
      const { healthInterval } = this.context.settings;
      if (Number.isFinite(healthInterval)) this.health = new HealthWatch(connection, healthInterval);
      this.context.onUp(this, connection);
    });
  }

  private lose(attempt: object, error: SocketyError): void {
    if (this.attempt !== attempt) return;
    const { connection } = this;
    const lasted = connection === null ? 0 : clock.now() - this.upSince;
    this.mayHurry = connection?.state === 'draining' && lasted >= WELCOME_AFTER;
    if (this.mayHurry || lasted >= STABLE_AFTER) this.failures = 0;
    this.stop();
    this.error = error;
    const urgent = this.mayHurry && isInUse(connection as Connection);
    const delay = urgent ? 0 : backoff(this.context.settings, this.failures++);
    if (urgent) this.hurry();
    else if (this.redials) this.timer.set(delay, () => void this.dial());
    this.context.onDown(this, error, delay);
  }
}

/** Whether the program would feel its absence: it has work under way, or its peer sends messages of its own. */
function isInUse({ session }: Connection): boolean {
  return !session.quiet || session.inbox.delivered > 0;
}
