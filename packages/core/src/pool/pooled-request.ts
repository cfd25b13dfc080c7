import type { SocketyError } from '../errors.js';
import type { Connection } from '../message/connection.js';
import type { Response } from '../message/incoming.js';
import type { Outgoing } from '../message/outgoing.js';
import type { Request } from '../message/request.js';
import { Uuid } from '../protocol.js';
import { Deferred, harmless } from '../support/deferred.js';
import type { Balancer } from './balancer.js';
import { Delivery } from './delivery.js';
import { EarlyStream } from './early-stream.js';
import type { PoolSendOptions } from './options.js';

type Reply = Response | number;
type Question<Answer> = (attempt: Request) => Promise<Answer>;

const askSent: Question<void> = (attempt) => attempt.sent();
const askFirst: Question<Reply> = (attempt) => attempt.response();
const askNext: Question<IteratorResult<Reply>> = (attempt) => attempt.responses().next();

const DONE: IteratorResult<Reply> = Object.freeze({ done: true, value: undefined });

/** @internal A request that outlives its connection: each method asks the latest attempt, under the same id. */
export class PooledRequest extends Delivery implements Request {
  readonly id: Uuid;
  readonly stream: Request['stream'];
  /** The latest attempt, or while it is in the queue the promise of one. */
  private attempt!: Request | Deferred<void>;
  private first: Promise<Reply> | null = null;
  private replies: AsyncIterableIterator<Reply> | null = null;
  private cancelled = false;
  private released = false;

  constructor(balancer: Balancer, outgoing: Outgoing, options: PoolSendOptions | undefined) {
    super(balancer, outgoing, options);
    const connection = this.pick();
    if (connection === null) {
      this.id = options?.id ?? Uuid.random();
      this.stream = outgoing.hasStream ? new EarlyStream((cause) => this.cancel(cause)) : null;
      this.enqueue();
    } else {
      this.noteAttempt(connection);
      this.attempt = connection.send(outgoing, options);
      this.id = this.attempt.id;
      this.stream = this.attempt.stream;
    }
  }

  sent(): Promise<void> {
    return this.ask(askSent);
  }

  response(): Promise<Reply> {
    this.first ??= this.ask(askFirst);
    return this.first;
  }

  responses(): AsyncIterableIterator<Reply> {
    // At once, or the attempt would let its later replies go.
    if (!(this.attempt instanceof Deferred)) this.attempt.responses();
    this.replies ??= this.iterate();
    return this.replies;
  }

  release(): void {
    this.released = true;
    if (!(this.attempt instanceof Deferred)) this.attempt.release();
  }

  cancel(cause?: unknown): void {
    this.cancelled = true;
    if (this.attempt instanceof Deferred) this.onAbort(cause);
    else this.attempt.cancel(cause);
  }

  onPeer(connection: Connection): void {
    const waiting = this.attempt;
    try {
      this.noteAttempt(connection);
      this.attempt = connection.send(this.outgoing, { ...this.remainingOptions(), id: this.id });
    } catch (error) {
      this.onRefused(error as SocketyError);
      return;
    }
    if (this.replies !== null) this.attempt.responses();
    if (this.released) this.attempt.release();
    if (this.stream instanceof EarlyStream && this.attempt.stream !== null) this.stream.join(this.attempt.stream);
    if (waiting instanceof Deferred) waiting.resolve();
  }

  onRefused(error: SocketyError): void {
    this.outgoing.close(error);
    if (this.attempt instanceof Deferred) this.attempt.reject(this.overall(error));
    this.stream?.destroy(error);
  }

  private enqueue(): void {
    this.attempt = new Deferred();
    this.balancer.wait(this);
  }

  private ask<Answer>(question: Question<Answer>): Promise<Answer> {
    const { attempt } = this;
    if (attempt instanceof Deferred) return harmless(attempt.promise.then(() => this.ask(question)));
    const answer: Promise<Answer> = question(attempt).then(undefined, async (error: unknown) => {
      harmless(answer);
      if (this.attempt === attempt) await this.retry(attempt, error);
      if (this.attempt === attempt) throw this.overall(error);
      return this.ask(question);
    });
    return answer;
  }

  private async retry(failed: Request, error: unknown): Promise<void> {
    if (!this.mayRetry(error)) return;
    // Once a reply has come, a second attempt would repeat it.
    const [first] = await Promise.allSettled([failed.response()]);
    if (first.status === 'fulfilled' || this.cancelled || this.attempt !== failed) return;
    this.noteRetry(error);
    const connection = this.pick();
    if (connection === null) this.enqueue();
    else this.onPeer(connection);
  }

  private iterate(): AsyncIterableIterator<Reply> {
    let left = false;
    const onFailure = (error: unknown): IteratorResult<Reply> => {
      if (left || this.released) return DONE;
      left = true;
      throw error;
    };
    const replies: AsyncIterableIterator<Reply> = {
      [Symbol.asyncIterator]: () => replies,
      next: () => this.ask(askNext).catch(onFailure),
      return: async () => {
        left = this.cancelled = true;
        if (this.attempt instanceof Deferred) this.cancel();
        else await this.attempt.responses().return?.();
        return DONE;
      },
    };
    return replies;
  }
}
