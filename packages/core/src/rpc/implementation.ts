import { EMPTY, FastReply, NO_FILES } from '@sockety/protocol-spec';
import { reportError } from '../connection/emitter.js';
import type { Message } from '../connection/message.js';
import { Outgoing } from '../connection/outgoing.js';
import { misuse, quote, RemoteError, SocketyError } from '../errors.js';
import { closeBodies } from '../session/send/content.js';
import { andThen, isPromiseLike } from '../support/deferred.js';
import { joinCodecs } from '../values/codec.js';
import type { Contract } from './contract.js';
import { declaringErrors } from './declared-errors.js';
import { checkSentFiles, outgoingWithFiles, type ReceivedFiles, receivedFiles, type SentFiles } from './file-parts.js';
import { hasItems, ITEMS_MARK, type ItemSource } from './item-format.js';
import { ItemReader } from './item-reader.js';
import { ItemWriter, iteratorOf } from './item-writer.js';
import type { Method, ReturnsFiles, TakesFiles } from './method.js';
import { answerWith, CallContext, type Run, rpcAction, withInput } from './rpc-handler.js';
import { validate } from './schema.js';

type ItemIterator = ReturnType<typeof iteratorOf>;
type Awaitable<Value> = Value | PromiseLike<Value>;

/** What an implementation gives: what the output schema takes, if there is one. */
type Made<Output, Traits> = Traits extends { readonly made: infer Value } ? Value : Output;

type MethodImplementation<M> =
  M extends Method<infer Kind, unknown, infer Output, infer Checked, infer Traits>
    ? (
        input: Kind extends 'clientStream' | 'duplex'
          ? AsyncIterableIterator<Checked>
          : Traits extends TakesFiles
            ? ReceivedFiles<Checked>
            : Checked,
        context: CallContext,
      ) => Awaitable<
        Kind extends 'serverStream' | 'duplex'
          ? ItemSource<Made<Output, Traits>>
          : Traits extends ReturnsFiles
            ? SentFiles<Made<Output, Traits>>
            : Made<Output, Traits>
      >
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

function withFiles({ filesIn }: Method, run: Run): Run {
  return filesIn ? (value, context) => run(receivedFiles(context.message, value), context) : run;
}

function checkingResult({ output }: Method, run: Run): Run {
  if (output === undefined) return run;
  return (input, context) =>
    andThen(run(input, context), (result) =>
      context.message.replied ? undefined : validate(output, result, 'The result'),
    );
}

/** It is no generator, whose `return` would wait for a pending `next`. */
function checkingItems({ output }: Method, source: ItemIterator): ItemIterator {
  if (output === undefined) return source;
  const check = (next: IteratorResult<unknown>): unknown =>
    next.done ? next : andThen(validate(output, next.value, 'An item'), (value) => ({ done: false, value }));
  return { next: () => andThen(source.next(), check), return: () => source.return?.() } as ItemIterator;
}

/** Responds with the files that `run` gives. It lasts until they have left, since they may be made of its input. */
function sendingFiles({ output, outputCodec }: Method, run: Run): Run {
  return async (input, context) => {
    const { message } = context;
    const sent = checkSentFiles(await run(input, context), `The result of ${message.action}`);
    let response: Outgoing<'response', false>;
    try {
      const value = output === undefined ? sent.value : await validate(output, sent.value, 'The result');
      const onError = (error: unknown): void => reportError(message.connection, error);
      response = outgoingWithFiles('response', '', { ...sent, value }, outputCodec, onError);
    } catch (error) {
      closeBodies({ payload: EMPTY, files: sent.files }, misuse('The result that it belongs to cannot be sent', error));
      throw error;
    }
    await message.respond(response, { last: true }).sent();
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
    const source = checkingItems(method, iteratorOf(await run(input, context), `The result of ${message.action}`));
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

/** Gives the value to answer with, or else responds by itself. */
function givingOutput(method: Method, run: Run): Run {
  if (method.givesItems) return streaming(method, run);
  return method.filesOut ? sendingFiles(method, run) : checkingResult(method, run);
}

/** @internal The step that serves a method with `run`. What the method does not use adds nothing to its calls. */
export function methodAction(method: Method, run: Run): (message: Message) => unknown {
  const { inputCodec, outputCodec, takesItems } = method;
  const respondsItself = method.givesItems || method.filesOut;
  const serve = declaringErrors(method, givingOutput(method, run));
  if (takesItems) {
    if (respondsItself) return (message) => withItems(message, method, serve);
    return (message) => answerWith(message, outputCodec, withItems(message, method, serve));
  }
  const serveValue = validating(method, withFiles(method, serve));
  if (!respondsItself) return rpcAction(serveValue, joinCodecs(outputCodec, inputCodec));
  return (message) =>
    message.inbound.head.hasStream ? FastReply.BadRequest : withInput(message, inputCodec, serveValue);
}
