import { type ErrorCode, RemoteError, SocketyError } from '../errors.js';
import type { Connection } from '../message/connection.js';
import type { Outgoing } from '../message/outgoing.js';
import { checkSendOptions } from '../message/request.js';
import type { CallOptions } from '../message/unary-call.js';
import type { Balancer, Waiter } from './balancer.js';

/** The failures that lie with one peer. Any other, such as a payload over a limit, would only come again. */
const PEER_FAULTS: readonly string[] = ['CONNECTION_CLOSED', 'PROTOCOL_ERROR', 'UNAVAILABLE'];

/** @internal One message's way through a pool: its timeout over all attempts, and whether it gets another. */
export abstract class Delivery implements Waiter {
  private connection: Connection | null = null;
  private attempts = 0;
  /** Whether an attempt before the latest may have been handled. */
  private maybeHandled = false;
  /** By `performance.now()`. */
  private readonly deadline: number | undefined;

  constructor(
    protected readonly balancer: Balancer,
    protected readonly outgoing: Outgoing,
    protected readonly options: CallOptions | undefined,
  ) {
    if (options !== undefined) checkSendOptions(options);
    this.deadline = options?.timeout === undefined ? undefined : performance.now() + options.timeout;
  }

  get signal(): AbortSignal | undefined {
    return this.options?.signal;
  }

  get timeLeft(): number | undefined {
    return this.deadline === undefined ? undefined : Math.ceil(this.deadline - performance.now());
  }

  abstract onPeer(connection: Connection): void;

  abstract onRefused(error: SocketyError): void;

  onAbort(cause: unknown): void {
    const error = new SocketyError('CANCELLED', 'The request was cancelled', { cause, maybeHandled: false });
    this.balancer.refuse(this, error);
  }

  protected pick(): Connection | null {
    return this.balancer.pick(this.connection);
  }

  protected noteAttempt(connection: Connection): void {
    this.connection = connection;
    this.attempts++;
  }

  /** The options for an attempt that begins late. */
  protected remainingOptions(): CallOptions {
    return { ...this.options, timeout: this.timeLeft };
  }

  protected mayRetry(error: unknown): error is SocketyError {
    if (!(error instanceof SocketyError) || error instanceof RemoteError) return false;
    const { refusal, settings } = this.balancer;
    return (
      PEER_FAULTS.includes(error.code) &&
      (!error.maybeHandled || this.options?.idempotent === true) &&
      this.outgoing.repeatable &&
      this.attempts < settings.maxAttempts &&
      refusal === null
    );
  }

  protected noteRetry(error: SocketyError): void {
    this.maybeHandled ||= error.maybeHandled;
  }

  /** The last error, which must not claim that the message was never handled if an earlier attempt may have been. */
  protected overall(error: unknown): unknown {
    if (!this.maybeHandled || !(error instanceof SocketyError) || error.maybeHandled) return error;
    return new SocketyError(error.code as ErrorCode, error.message, { cause: error.cause });
  }
}
