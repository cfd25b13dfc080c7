import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { RemoteError, SocketyError } from '../errors.js';
import { ResponseDraft } from '../message/draft.js';
import type { Message } from '../message/message.js';
import type { Step } from '../message/router.js';
import { CallContext, decodeInput, rpcAction } from '../message/rpc-handler.js';
import { decodeValue } from '../message/unary-call.js';
import { FastReply } from '../protocol.js';
import { ignore, isPromiseLike } from '../support/deferred.js';
import type { Contract, Method } from './contract.js';
import { ITEMS_MARK, type ItemSource, joinCodecs } from './item-format.js';
import { ItemReader } from './item-reader.js';
import { ItemWriter, iteratorOf } from './item-writer.js';
import { validate } from './schema.js';

type Awaitable<Value> = Value | PromiseLike<Value>;

type MethodImplementation<M> =
  M extends Method<infer Kind, unknown, infer Output, infer Checked>
    ? (
        input: Kind extends 'clientStream' | 'duplex' ? AsyncIterableIterator<Checked> : Checked,
        context: CallContext,
      ) => Awaitable<Kind extends 'serverStream' | 'duplex' ? ItemSource<Output> : Output>
    : never;

/** The methods of a contract, as its server writes them. */
export type Implementation<C extends Contract> = {
  readonly [Key in keyof C['methods']]: MethodImplementation<C['methods'][Key]>;
};

type Run = (input: unknown, context: CallContext) => unknown;

const ITEMS_RESPONSE = new ResponseDraft().data(ITEMS_MARK).stream()();

class MessageItems extends ItemReader {
  constructor(
    stream: Readable,
    private readonly method: Method,
  ) {
    super(stream, method.maxItemSize);
  }

  protected decode(bytes: Buffer): unknown {
    const { inputCodec, schema } = this.method;
    const item = decodeValue(inputCodec, bytes);
    return schema === undefined ? item : validate(schema, item);
  }

  /** Malformed items are the caller's fault, so it is told what is wrong with them. */
  protected override explain(error: unknown): unknown {
    if (!(error instanceof SocketyError)) return error;
    if (error.code === 'BAD_PAYLOAD') return new RemoteError('BAD_REQUEST', error.message);
    return error.code === 'LIMIT_EXCEEDED' ? new RemoteError(error.code, error.message) : error;
  }
}

function validating({ schema }: Method, run: Run): Run {
  if (schema === undefined) return run;
  return (input, context) => {
    const checked = validate(schema, input);
    return isPromiseLike(checked) ? checked.then((value) => run(value, context)) : run(checked, context);
  };
}

/** Gives `run` the items of the message, and stops those that are left when it is done. */
async function withItems(message: Message, method: Method, run: Run): Promise<unknown> {
  const { stream } = message;
  if (stream === null || message.dataSize !== ITEMS_MARK.length || !ITEMS_MARK.equals(await message.dataBuffer()))
    throw new RemoteError('BAD_REQUEST', `${JSON.stringify(message.action)} takes a stream of items, not a value`);
  const items = new MessageItems(stream, method);
  try {
    return await run(items, new CallContext(message));
  } finally {
    items.return();
  }
}

/** Responds with the items that `run` gives. What the chain makes of the result or the error follows them. */
function streaming(method: Method, run: Run): Run {
  return async (input, context) => {
    const { message, signal } = context;
    const source = iteratorOf(await run(input, context), `The result of ${message.action}`);
    const { stream } = message.respond(ITEMS_RESPONSE);
    message.arrival.owesCode = true;
    const writer = new ItemWriter(source, stream, method.outputCodec);
    signal.addEventListener('abort', () => writer.stop());
    if (signal.aborted) writer.stop();
    try {
      if (await writer.run()) return FastReply.Accept;
      signal.throwIfAborted();
      return FastReply.Reject;
    } finally {
      // Never destroyed: an abort would drop the items that the caller has not read yet.
      // The status waits for it, since a fast reply or an error could overtake the stream.
      await finished(stream.end()).catch(ignore);
    }
  };
}

/** @internal The action that serves a method with `run`. */
export function methodAction(method: Method, run: Run): Step {
  const { inputCodec, outputCodec } = method;
  switch (method.kind) {
    case 'unary':
      return rpcAction(validating(method, run), joinCodecs(outputCodec, inputCodec));
    case 'clientStream': {
      const markIgnored = { encode: (value: unknown) => outputCodec.encode(value), decode: () => undefined };
      return rpcAction((_, { message }) => withItems(message, method, run), markIgnored, true);
    }
    case 'serverStream': {
      const serve = validating(method, streaming(method, run));
      return async (message) => {
        const input = decodeInput(message, inputCodec, await message.dataBuffer());
        return serve(input, new CallContext(message));
      };
    }
    case 'duplex': {
      const serve = streaming(method, run);
      return (message) => withItems(message, method, serve);
    }
  }
}
