import type { Sender } from '../connection/sender.js';
import { SocketyError } from '../errors.js';
import { HEALTH_ACTION } from '../session/health.js';
import { harmless } from '../support/deferred.js';
import type { MethodCallOptions } from './client.js';

export const LIST_ACTION = 'sockety/actions';

/** Asks the peer's `MessageHandler` whether it is healthy. It rejects if the peer does not answer. */
export function checkHealth(sender: Sender, options?: MethodCallOptions): Promise<boolean> {
  const answer = sender.call<{ healthy?: unknown } | undefined>(HEALTH_ACTION, undefined, options);
  return harmless(answer.then((health) => health?.healthy === true));
}

function explainHidden(cause: SocketyError): never {
  if (cause.code !== 'NOT_IMPLEMENTED') throw cause;
  throw new SocketyError('NOT_IMPLEMENTED', 'The peer lists its actions only if its handler calls exposeActions()', {
    cause,
  });
}

/** Asks for the peer's actions. It rejects with `NOT_IMPLEMENTED` unless the peer has called `exposeActions()`. */
export function listActions(sender: Sender, options?: MethodCallOptions): Promise<string[]> {
  const actions = sender
    .call(LIST_ACTION, undefined, options)
    .catch(explainHidden)
    .then((names) => {
      if (Array.isArray(names) && names.every((name) => typeof name === 'string')) return names;
      throw new SocketyError('BAD_PAYLOAD', "The peer's list of actions is not an array of strings");
    });
  return harmless(actions);
}
