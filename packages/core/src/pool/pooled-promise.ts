import type { SocketyError } from '../errors.js';
import type { Connection } from '../message/connection.js';
import type { Outgoing } from '../message/outgoing.js';
import type { CallOptions } from '../message/unary-call.js';
import { Deferred, harmless } from '../support/deferred.js';
import type { Balancer } from './balancer.js';
import { Delivery } from './delivery.js';

/** @internal */
export type Send<Result> = (connection: Connection, outgoing: Outgoing, options?: CallOptions) => Promise<Result>;

/** @internal A `call` or a `pass`, whose whole outcome is one promise. */
export class PooledPromise<Result> extends Delivery {
  readonly promise: Promise<Result>;
  private waiting: Deferred<Result> | null = null;

  constructor(
    balancer: Balancer,
    outgoing: Outgoing,
    options: CallOptions | undefined,
    private readonly send: Send<Result>,
  ) {
    super(balancer, outgoing, options);
    this.promise = this.dispatch(options);
  }

  onPeer(connection: Connection): void {
    try {
      this.waiting?.resolve(this.attempt(connection, this.remainingOptions()));
    } catch (error) {
      this.waiting?.reject(error);
    }
  }

  onRefused(error: SocketyError): void {
    this.outgoing.close(error);
    this.waiting?.reject(this.overall(error));
  }

  private dispatch(options: CallOptions | undefined): Promise<Result> {
    const connection = this.pick();
    if (connection !== null) return this.attempt(connection, options);
    this.waiting = new Deferred();
    this.balancer.wait(this);
    return this.waiting.promise;
  }

  private attempt(connection: Connection, options: CallOptions | undefined): Promise<Result> {
    this.noteAttempt(connection);
    return this.send(connection, this.outgoing, options).then(undefined, (error: unknown) => this.recover(error));
  }

  private recover(error: unknown): Promise<Result> {
    harmless(this.promise);
    if (!this.mayRetry(error)) throw this.overall(error);
    this.noteRetry(error);
    return this.dispatch(this.remainingOptions());
  }
}
