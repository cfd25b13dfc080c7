import { context, propagation } from '@opentelemetry/api';
import type { CallOptions, Connection, Interceptor, Metadata } from '../index.js';
import { type Observed, ON_CALL, type SentCall } from '../support/observing.js';
import type { TelemetryOptions } from './options.js';
import { Recorder } from './recorder.js';
import { serverOf } from './server-address.js';
import { OK, type Status, statusOfCode, statusOfError } from './status.js';

type ObservedOptions = Omit<CallOptions, 'hints'> & Observed<Connection> & { hints?: Metadata | undefined };

/** The active trace context, as `hints` for `send`, `pass` or `forward`. A base peer is sent none of it. */
export function traceHints(): Metadata {
  const hints = {};
  propagation.inject(context.active(), hints);
  return hints;
}

function isItems(output: unknown): output is AsyncIterable<unknown> {
  return typeof output === 'object' && output !== null && Symbol.asyncIterator in output;
}

/** Ends the recording with the items. It is no generator, whose `return` would wait for a pending `next`. */
function recordItems(items: AsyncIterable<unknown>, end: (status: Status) => void): AsyncIterableIterator<unknown> {
  const iterator = items[Symbol.asyncIterator]();
  const onResult = (result: IteratorResult<unknown>): IteratorResult<unknown> => {
    if (result.done) end(OK);
    return result;
  };
  const onError = (error: unknown): never => {
    end(statusOfError(error));
    throw error;
  };
  return {
    [Symbol.asyncIterator]() {
      return this;
    },
    next: () => iterator.next().then(onResult, onError),
    async return() {
      end(OK);
      await iterator.return?.();
      return { done: true, value: undefined };
    },
  };
}

/** An interceptor that gives each call a client span and a duration, and sends its trace context along. */
export function clientTelemetry(options: TelemetryOptions = {}): Interceptor {
  const recorder = new Recorder('client', options);
  return (call, next) => {
    const recording = recorder.start(call.action, undefined, context.active());
    let sent: SentCall<Connection> | undefined;
    let ended = false;
    const end = (status: Status): void => {
      if (!ended) recorder.end(recording, status, serverOf(sent?.connection));
      ended = true;
    };
    const hints = { ...call.options.hints };
    propagation.inject(recording.context, hints);
    // Not a spread with more properties after it, which V8 makes several times slower.
    const traced: ObservedOptions = Object.assign({}, call.options);
    traced.hints = hints;
    traced[ON_CALL] = (latest) => {
      sent = latest;
    };
    // No async function: where contexts are in use, each promise costs about as much as a call.
    return context
      .with(recording.context, next, undefined, { action: call.action, input: call.input, options: traced })
      .then(
        (output) => {
          if (isItems(output)) return recordItems(output, end);
          // `invoke` and the gateway resolve with a code, even one that refuses.
          end(typeof sent?.first === 'number' ? statusOfCode(sent.first, call.action) : OK);
          return output;
        },
        (error: unknown) => {
          end(statusOfError(error));
          throw error;
        },
      );
  };
}
