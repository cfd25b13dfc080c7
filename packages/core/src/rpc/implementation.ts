import { FastReply, NO_FILES } from '@sockety/protocol-spec';
import type { Message } from '../connection/message.js';
import { Outgoing } from '../connection/outgoing.js';
import { quote, RemoteError, SocketyError } from '../errors.js';
import { isPromiseLike } from '../support/deferred.js';
import { joinCodecs } from '../values/codec.js';
import type { Contract, Method } from './contract.js';
import { hasItems, ITEMS_MARK, type ItemSource } from './item-format.js';
import { ItemReader } from './item-reader.js';
import { ItemWriter, iteratorOf } from './item-writer.js';
import { answerWith, CallContext, type Run, rpcAction, withInput } from './rpc-handler.js';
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

class MessageItems extends ItemReader {
  constructor(
    message: Message,
    private readonly method: Method,
  ) {
    super(message.inbound, method.inputCodec, method.maxItemSize);
  }

  protected check(item: unknown): unknown {
    const { schema } = this.method;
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
  if (!(await hasItems(message)))
    throw new RemoteError('BAD_REQUEST', `${quote(message.action)} takes a stream of items, not a value`);
  const items = new MessageItems(message, method);
  try {
    return await run(items, new CallContext(message));
  } finally {
    items.return();
  }
}

/** Whether the implementation only let through the abort that a graceful close set off. */
function echoesDraining(error: unknown, { call }: Message): boolean {
  const reason = call.drainReason;
  return reason !== null && (error === reason || (error as Error | null)?.cause === reason);
}

/** Responds with the items that `run` gives. What the chain makes of the result or the error follows them. */
function streaming(method: Method, run: Run): Run {
  return async (input, context) => {
    const { message } = context;
    const source = iteratorOf(await run(input, context), `The result of ${message.action}`);
    const thrown: unknown[] = [];
    // The stream is never aborted for an error, since that would drop the items that the caller has not read yet.
    const writer = new ItemWriter(source, method.outputCodec, (error) => thrown.push(error));
    message.respond(new Outgoing('response', '', 0, ITEMS_MARK, NO_FILES, true, writer));
    message.call.watch({ onCancel: () => writer.stop() });
    const cut = await writer.closed.promise;
    if (thrown.length > 0 && !echoesDraining(thrown[0], message)) throw thrown[0];
    if (message.call.error !== null) throw message.call.error;
    return cut === null ? FastReply.Accept : FastReply.Reject;
  };
}

/** @internal The step that serves a method with `run`. */
export function methodAction(method: Method, run: Run): (message: Message) => unknown {
  const { inputCodec, outputCodec } = method;
  switch (method.kind) {
    case 'unary':
      return rpcAction(validating(method, run), joinCodecs(outputCodec, inputCodec));
    case 'clientStream':
      return (message) => answerWith(message, outputCodec, withItems(message, method, run));
    case 'serverStream': {
      const serve = validating(method, streaming(method, run));
      return (message) => withInput(message, inputCodec, serve);
    }
    case 'duplex': {
      const serve = streaming(method, run);
      return (message) => withItems(message, method, serve);
    }
  }
}
