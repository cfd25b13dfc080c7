import {
  type CallInfo,
  type CallOptions,
  intercept,
  type Outcome,
  type Request,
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
  /** The requests whose reply has parts to be read. */
  private readonly streaming: { readonly request: Request; readonly outcome: Outcome }[] = [];
  /** Why the upstream gave no reply, as opposed to why its reply could not be read. */
  private refused: unknown = null;
  private finished = false;

  constructor(
    private readonly upstream: Sender,
    private readonly body: RequestBody,
    private readonly wantsBytes: boolean,
    private readonly maxItemSize: number | undefined,
  ) {}

  /** Not async, so that the parsed input, which can be far larger than its text, is not kept while the call waits. */
  start(action: string, options: CallOptions): Promise<Answer> {
    const { upstream, body } = this;
    const last = (call: CallInfo): Promise<unknown> => this.read(body.send(upstream, call), call.action, call.options);
    return intercept(upstream, { action, input: body.takeInput(), options }, last).then(toAnswer, this.explain);
  }

  /** Stops the replies that were not read to their end, as when an interceptor dropped one. */
  finish(written: Answer | null): void {
    this.finished = true;
    for (const { request, outcome } of this.streaming) if (outcome !== written) request.cancel();
  }

  private async read(request: Request, action: string, options: CallOptions): Promise<unknown> {
    const response = await request.response().catch(this.noteRefusal);
    const outcome: Outcome =
      this.wantsBytes && typeof response !== 'number' && response.stream === null
        ? { kind: 'parts', response }
        : await readOutcome(request, action, { ...options, maxItemSize: this.maxItemSize });
    if (outcome.kind === 'value') return outcome.value;
    if (outcome.kind !== 'code') this.streaming.push({ request, outcome });
    if (this.finished) request.cancel();
    if (outcome.kind === 'items') return outcome.items;
    wholeOutcomes.add(outcome);
    return outcome;
  }

  private readonly noteRefusal = (error: unknown): never => {
    this.refused = error;
    throw error;
  };

  /** A limit that the request exceeds is the client's fault. One that the reply exceeds is not. */
  private readonly explain = (error: unknown): never => {
    const exceeded = error instanceof SocketyError && error.code === 'LIMIT_EXCEEDED' && error.maybeHandled;
    throw exceeded && error === this.refused ? refusal(error) : error;
  };
}
