import { types } from 'node:util';
import { misuse } from '../errors.js';
import { FastReply, type Metadata, NO_FILES } from '../protocol.js';
import { isPromiseLike } from '../support/deferred.js';
import type { Codec } from './codec.js';
import type { Connection } from './connection.js';
import type { Message, Params } from './message.js';
import { Outgoing } from './outgoing.js';
import { encodeValue, meansAbsent } from './unary-call.js';

/** What a handler knows of the call that it serves. */
export class CallContext {
  constructor(readonly message: Message) {}

  /** Aborts when the caller cancels, its deadline passes, or the connection is lost. */
  get signal(): AbortSignal {
    return this.message.signal;
  }

  get metadata(): Metadata {
    return this.message.metadata;
  }

  get connection(): Connection {
    return this.message.connection;
  }

  /** When the caller stops waiting, comparable with `Date.now()`; undefined if it set no timeout. */
  get deadline(): number | undefined {
    return this.message.deadline;
  }

  get params(): Params {
    return this.message.params;
  }
}

export type RpcHandler<Input, Output> = (input: Input, context: CallContext) => Output | PromiseLike<Output>;

/** @internal A payload that is malformed counts as the caller's fault. */
export function decodeInput(message: Message, codec: Codec<never, unknown>, payload: Buffer): unknown {
  return meansAbsent(codec, payload) ? undefined : message.decodeBytes(codec, payload);
}

/** It has no properties, so it would arrive as `{}`. */
function isGenerator(output: unknown): boolean {
  return typeof output === 'object' && output !== null && 'next' in output && types.isGeneratorObject(output);
}

/** @internal The action that serves a call. It makes no promise unless it has to wait. */
export function rpcAction(
  handler: RpcHandler<never, unknown>,
  codec: Codec<never, unknown>,
  takesStream = false,
): (message: Message) => unknown {
  const respond = (message: Message, output: unknown): void => {
    if (isGenerator(output)) throw misuse('A call has one result: to send items, use Method.serverStream()');
    if (message.arrival.concluded || !message.expectsResponse) return;
    const response = new Outgoing('response', '', 0, encodeValue(codec, output), NO_FILES, false);
    message.arrival.concluded = true;
    message.respond(response);
  };
  const serve = (message: Message, payload: Buffer): unknown => {
    const input = decodeInput(message, codec, payload);
    const output = handler(input as never, new CallContext(message));
    return isPromiseLike(output) ? output.then((value) => respond(message, value)) : respond(message, output);
  };
  return (message) => {
    if (message.arrival.head.hasStream && !takesStream) return FastReply.BadRequest;
    const payload = message.wholePayload();
    return payload === null ? message.dataBuffer().then((bytes) => serve(message, bytes)) : serve(message, payload);
  };
}
