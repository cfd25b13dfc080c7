import {
  type CallInfo,
  type CallOptions,
  intercept,
  type Outcome,
  type Request,
  type Response,
  readOutcome,
  type Sender,
  SocketyError,
} from '../index.js';
import { refusal } from './http-error.js';
import type { RequestBody } from './request-body.js';

/** What the gateway can answer with. An interceptor may give any async iterable for the items. */
export type Answer =
  Exclude<Outcome, { kind: 'items' }> | { readonly kind: 'items'; readonly items: AsyncIterable<unknown> };

/** The outcomes that interceptors were given whole. A value from the upstream could look like one. */
const wholeOutcomes = new WeakSet<object>();

function toAnswer(output: unknown): Answer {
  if (typeof output === 'object' && output !== null) {
    if (wholeOutcomes.has(output)) return output as Answer;
    if (Symbol.asyncIterator in output) return { kind: 'items', items: output as AsyncIterable<unknown> };
  }
  return { kind: 'value', value: output };
}

/** One call through the upstream's interceptors, which see its output as they do under `invoke`. */
export class UpstreamCall {
  /** The requests whose reply has parts that are not known to have been read. */
  private unread: { readonly request: Request; readonly outcome: Outcome }[] = [];
  /** Why the upstream gave no reply, as opposed to why its reply could not be read. */
  private refused: unknown = null;
  private finished = false;

  constructor(
    private readonly upstream: Sender,
    private readonly body: RequestBody,
    private readonly wantsBytes: boolean,
    private readonly maxItemSize: number | undefined,
  ) {}

  /**
   * Makes the call, and gives its answer to `write`. It is not async, since a waiting function would keep the decoded
   * input and output, which can be far larger than their bytes.
   */
  run(action: string, options: CallOptions, write: (answer: Answer) => Promise<void> | void): Promise<void> {
    const { upstream, body } = this;
    const last = (call: CallInfo): Promise<unknown> => this.read(body.send(upstream, call), call.action, call.options);
    return intercept(upstream, { action, input: body.takeInput(), options }, last).then(
      (output) => {
        body.release();
        const answer = toAnswer(output);
        return answer.kind === 'parts' ? this.writeParts(answer, write) : write(answer);
      },
      (error: unknown) => {
        // A limit that the request exceeds is the client's fault. One that the reply exceeds is not.
        const exceeded = error instanceof SocketyError && error.code === 'LIMIT_EXCEEDED' && error.maybeHandled;
        throw exceeded && error === this.refused ? refusal(error) : error;
      },
    );
  }

  /** Stops the replies that were not read to their end, as when an interceptor dropped one. */
  finish(): void {
    this.finished = true;
    this.body.release();
    for (const { request } of this.unread) request.cancel();
  }

  /** Once they are written, the request is left alone: its upload may still be under way. */
  private async writeParts(answer: Answer, write: (answer: Answer) => Promise<void> | void): Promise<void> {
    await write(answer);
    this.unread = this.unread.filter(({ outcome }) => outcome !== answer);
  }

  private async read(request: Request, action: string, options: CallOptions): Promise<unknown> {
    const { maxItemSize } = this;
    let response: Response | number;
    // Items are followed by their status, which `response()` alone would let go.
    request.responses();
    try {
      response = await request.response();
    } catch (error) {
      this.refused = error;
      throw error;
    }
    const outcome: Outcome =
      this.wantsBytes && typeof response !== 'number' && response.stream === null
        ? { kind: 'parts', response }
        : await readOutcome(request, action, maxItemSize === undefined ? options : { ...options, maxItemSize });
    if (outcome.kind === 'parts') request.release();
    if (outcome.kind === 'value') return outcome.value;
    if (outcome.kind !== 'code') this.unread.push({ request, outcome });
    if (this.finished) request.cancel();
    if (outcome.kind === 'items') return outcome.items;
    wholeOutcomes.add(outcome);
    return outcome;
  }
}
