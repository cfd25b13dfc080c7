import { context, propagation, ROOT_CONTEXT } from '@opentelemetry/api';
import { FastReply, fastReplyError, type Message, type Middleware } from '../index.js';
import { Recorder, type TelemetryOptions } from './recorder.js';

/** The action with its parameters' names in place of their values, so that `users/:id` is one series and not many. */
function routeOf({ action, params }: Message): string {
  const unplaced = Object.entries(params);
  if (unplaced.length === 0) return action;
  const segments = action.split('/');
  for (let i = segments.length - 1; i >= 0 && unplaced.length > 0; i--) {
    if (segments[i] === unplaced.at(-1)?.[1]) segments[i] = `:${unplaced.pop()?.[0]}`;
  }
  return segments.join('/');
}

/** Middleware, for `handler.wrap`, that runs each message in a server span under the caller's, and times it. */
export function serverTelemetry(options: TelemetryOptions = {}): Middleware {
  const recorder = new Recorder('server', options);
  return async (message, next) => {
    // Not the active context, which is that of whatever opened the socket.
    const recording = recorder.start(message.action, propagation.extract(ROOT_CONTEXT, message.metadata));
    try {
      const code = await context.with(recording.context, next);
      // A name that matches nothing is the peer's choice, and could be a new one each time.
      recording.rename(code === FastReply.NotImplemented ? '_OTHER' : routeOf(message));
      if (code === undefined || code === FastReply.Accept || code > FastReply.InternalError) recording.end();
      else recording.fail(fastReplyError(code, message.action));
    } catch (error) {
      recording.rename(routeOf(message));
      recording.fail(error);
      throw error;
    }
  };
}
