import { FastReply } from '@sockety/protocol-spec';
import { reportError } from '../connection/emitter.js';
import type { Message } from '../connection/message.js';
import { misuse, quote } from '../errors.js';
import { harmless, isPromiseLike } from '../support/deferred.js';
import { isError, UNMATCHED } from './chain-end.js';

/** Runs around the steps after it. `next()` runs them, and resolves with their fast-reply code, if they returned one. */
export type Middleware = (message: Message, next: () => Promise<number | undefined>) => unknown;

/** The steps after a middleware, and how their latest run went. */
class Rest {
  state: 'unused' | 'running' | 'done' | 'failed' | 'forgone' = 'unused';
  /** What they returned or threw. */
  result: unknown = undefined;
  outcome!: Promise<number | undefined>;

  repliedBeforeFailure = false;

  constructor(
    private readonly message: Message,
    private readonly steps: () => unknown,
  ) {}

  run(): Promise<number | undefined> {
    if (this.state === 'forgone')
      return harmless(Promise.reject(misuse('next() came after its wrap step had ended: await it')));
    this.state = 'running';
    this.outcome = this.follow();
    return this.outcome;
  }

  private async follow(): Promise<number | undefined> {
    try {
      const result = await this.steps();
      if (isError(result)) throw result;
      this.state = 'done';
      this.result = result;
      return result === UNMATCHED ? FastReply.NotImplemented : typeof result === 'number' ? result : undefined;
    } catch (error) {
      this.state = 'failed';
      this.repliedBeforeFailure = this.message.replied;
      this.result = error;
      // The middleware may have dropped the promise, which after a synchronous throw is not made yet.
      void Promise.resolve().then(() => void harmless(this.outcome));
      throw error;
    }
  }
}

/** Returns what the chain comes to. `instead` takes a code that the middleware gave without running the steps. */
export async function runMiddleware(
  middleware: Middleware,
  message: Message,
  steps: () => unknown,
  instead: (code: number) => unknown,
): Promise<unknown> {
  const rest = new Rest(message, steps);
  const returned = middleware(message, () => rest.run());
  const outer = await returned;
  if (isError(outer)) return outer;
  if (rest.state === 'unused') {
    rest.state = 'forgone';
    return typeof outer === 'number' ? instead(outer) : withoutNext(message, outer);
  }
  if (typeof outer === 'number' && !(rest.result === UNMATCHED && outer === FastReply.NotImplemented)) return outer;
  // Middleware that did not wait for next() cannot have dealt with its outcome.
  if (rest.state === 'running' || (rest.state === 'failed' && !isPromiseLike(returned))) await rest.outcome;
  if (rest.state !== 'failed') return rest.result;
  if (rest.repliedBeforeFailure === message.replied) message.answerError(rest.result);
  return undefined;
}

/** Middleware that neither went on nor answered would leave its caller waiting. */
function withoutNext(message: Message, returned: unknown): FastReply | undefined {
  if (message.replied || message.forwarded || (!message.expectsResponse && returned !== false)) return undefined;
  const text = `A wrap step ended without calling next() or replying, so ${quote(message.action)} was rejected`;
  reportError(message.connection, misuse(`${text}. To refuse a message, use guard(), or return a code`));
  return FastReply.Reject;
}
