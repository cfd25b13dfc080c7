import { FastReply, type Metadata, NO_FILES } from '@sockety/protocol-spec';
import type { Connection } from '../connection/connection.js';
import type { Message, Params } from '../connection/message.js';
import { Outgoing } from '../connection/outgoing.js';
import { encodeValue } from '../connection/value-call.js';
import { misuse } from '../errors.js';
import { brand } from '../support/brand.js';
import { isPromiseLike } from '../support/deferred.js';
import type { Codec, Decoder, Encoder } from '../values/codec.js';

/** What a handler knows of the call that it serves. */
export class CallContext {
  constructor(readonly message: Message) {}

  /** Aborts when the caller cancels, its deadline passes, or the connection is lost. */
  get signal(): AbortSignal {
    return this.message.signal;
  }

  /** Aborts when the connection begins a graceful close, so that an endless stream can end in good order. */
  get draining(): AbortSignal {
    return this.message.draining;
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

brand(CallContext, 'CallContext');

export type RpcHandler<Input, Output> = (input: Input, context: CallContext) => Output | PromiseLike<Output>;

/** @internal */
export type Run = (input: unknown, context: CallContext) => unknown;

/** @internal Calls `run` with the message's input. It makes no promise unless it has to wait. */
export function withInput(message: Message, codec: Decoder, run: Run): unknown {
  const input = message.value(codec);
  return isPromiseLike(input) ? runLater(message, input, run) : run(input, new CallContext(message));
}

async function runLater(message: Message, input: PromiseLike<unknown>, run: Run): Promise<unknown> {
  const value = await input;
  // Its caller has left while the input came, so nobody waits for the work.
  if (message.expectsResponse && message.call.error !== null) throw message.call.error;
  return run(value, new CallContext(message));
}

/** It has no properties, so some formats would send it as `{}`. */
function isGenerator(output: unknown): boolean {
  return typeof (output as Generator | null)?.next === 'function' && /Generator]$/.test(String(output));
}

/** @internal Ends the request with the output, once that is known. */
export function answerWith(message: Message, codec: Encoder, output: unknown): unknown {
  if (isPromiseLike(output)) return answerLater(message, codec, output);
  if (isGenerator(output)) throw misuse('A call has one result: to send items, use Method.serverStream()');
  const { call, connection } = message;
  if (!call.open) return undefined;
  const payload = encodeValue(codec, output, connection.reader, 'output');
  return call.respond(call.createResponse(new Outgoing('response', '', 0, payload, NO_FILES, false)), true);
}

// Apart from `answerWith`, since a function that holds a closure allocates on every call.
function answerLater(message: Message, codec: Encoder, output: PromiseLike<unknown>): unknown {
  return output.then((value) => answerWith(message, codec, value));
}

/** @internal The step that serves a call. */
export function rpcAction(
  handler: RpcHandler<never, unknown>,
  codec: Codec<never, unknown>,
): (message: Message) => unknown {
  return (message) =>
    message.inbound.head.hasStream
      ? FastReply.BadRequest
      : answerWith(message, codec, withInput(message, codec, handler as Run));
}
