import { context, propagation } from '@opentelemetry/api';
import type { Interceptor, Metadata } from '../index.js';
import { Recorder, type Recording, type TelemetryOptions } from './recorder.js';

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
function recordItems(items: AsyncIterable<unknown>, recording: Recording): AsyncIterableIterator<unknown> {
  const iterator = items[Symbol.asyncIterator]();
  const onResult = (result: IteratorResult<unknown>): IteratorResult<unknown> => {
    if (result.done) recording.end();
    return result;
  };
  const onError = (error: unknown): never => {
    recording.fail(error);
    throw error;
  };
  return {
    [Symbol.asyncIterator]() {
      return this;
    },
    next: () => iterator.next().then(onResult, onError),
    async return() {
      recording.end();
      await iterator.return?.();
      return { done: true, value: undefined };
    },
  };
}

/** An interceptor that gives each call a client span and a duration, and sends its trace context along. */
export function clientTelemetry(options: TelemetryOptions = {}): Interceptor {
  const recorder = new Recorder('client', options);
  return async (call, next) => {
    const recording = recorder.start(call.action, context.active());
    const hints = { ...call.options.hints };
    propagation.inject(recording.context, hints);
    try {
      const traced = { ...call, options: { ...call.options, hints } };
      const output = await context.with(recording.context, next, undefined, traced);
      if (isItems(output)) return recordItems(output, recording);
      recording.end();
      return output;
    } catch (error) {
      recording.fail(error);
      throw error;
    }
  };
}
