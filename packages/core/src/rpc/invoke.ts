import { FastReply } from '@sockety/protocol-spec';
import type { Response } from '../connection/incoming.js';
import { fastReplyError } from '../connection/reply-codes.js';
import type { Request } from '../connection/request.js';
import { CALL_OPTIONS, type CallOptions } from '../connection/send-options.js';
import { type CallInfo, intercept, type Sender } from '../connection/sender.js';
import { encodeCall } from '../connection/value-call.js';
import { quote, SocketyError } from '../errors.js';
import { checkOptionNames } from '../option-names.js';
import { harmless } from '../support/deferred.js';
import { msgpackCodec } from '../values/codec.js';
import { DEFAULT_MAX_ITEM_SIZE, hasItems } from './item-format.js';
import { ItemReader } from './item-reader.js';

export interface InvokeOptions extends CallOptions {
  /** The most bytes that one item of the reply may take. 4 MiB by default. */
  readonly maxItemSize?: number | undefined;
}

/** What an action answered: a fast reply, a value, a stream of items, or a response with files or a stream of bytes. */
export type Outcome =
  | { readonly kind: 'code'; readonly code: number }
  | { readonly kind: 'value'; readonly value: unknown }
  | { readonly kind: 'items'; readonly items: AsyncIterableIterator<unknown> }
  | { readonly kind: 'parts'; readonly response: Response };

const INVOKE_OPTIONS = [...CALL_OPTIONS, 'maxItemSize'];

/** The items of a response. The reply after it says whether they are all there. */
class ResponseItems extends ItemReader {
  private readonly signal: AbortSignal | undefined;

  constructor(
    response: Response,
    private readonly request: Request,
    private readonly action: string,
    options: InvokeOptions,
  ) {
    super(response.inbound, options.codec ?? msgpackCodec, options.maxItemSize ?? DEFAULT_MAX_ITEM_SIZE);
    this.signal = options.signal;
  }

  protected check(item: unknown): unknown {
    // The request watches the signal too, but knows nothing of items that have already arrived.
    if (!this.signal?.aborted) return item;
    throw new SocketyError('CANCELLED', 'The request was cancelled by its signal', { cause: this.signal.reason });
  }

  protected override async confirmEnd(): Promise<void> {
    const { value: status } = await this.request.responses().next();
    if (status === FastReply.Accept) return;
    if (typeof status === 'number') throw fastReplyError(status, this.action);
    throw new SocketyError('BAD_PAYLOAD', `The items of ${quote(this.action)} were not followed by a status`);
  }

  protected override onClose(): void {
    this.request.cancel();
  }
}

/** @internal Sends a call whose input is one value, and whose replies are still to be read. */
export function sendValue(sender: Sender, { action, input, options: { codec, ...options } }: CallInfo): Request {
  return sender.send(encodeCall(action, input, codec, null), options);
}

/** Calls an action with no contract, and tells what kind of reply it gave. An error reply rejects. */
export function invoke(sender: Sender, action: string, input?: unknown, options: InvokeOptions = {}): Promise<Outcome> {
  // Interceptors see a value or items as they do in any call, and the other outcomes whole.
  const whole = new Set<unknown>();
  const run = async (): Promise<Outcome> => {
    const { maxItemSize, ...callOptions } = checkOptionNames(options, INVOKE_OPTIONS, 'invoke');
    const output = await intercept(sender, { action, input, options: callOptions }, async (call) => {
      const outcome = await readOutcome(sendValue(sender, call), call.action, { ...call.options, maxItemSize });
      whole.add(outcome);
      return outcome.kind === 'value' ? outcome.value : outcome.kind === 'items' ? outcome.items : outcome;
    });
    if (whole.has(output)) return output as Outcome;
    const items = (output as Partial<AsyncIterableIterator<unknown>> | null)?.[Symbol.asyncIterator]?.();
    return items === undefined ? { kind: 'value', value: output } : { kind: 'items', items };
  };
  return harmless(run());
}

/** The second half of `invoke`, for a request to `action` that you have sent yourself, and whose replies you have not read. */
export async function readOutcome(request: Request, action: string, options: InvokeOptions = {}): Promise<Outcome> {
  checkOptionNames(options, INVOKE_OPTIONS, 'readOutcome');
  const replies = request.responses();
  const response = await request.response();
  if (typeof response === 'number') return { kind: 'code', code: response };
  const { hasStream, files } = response.inbound.head;
  if (hasStream && (await hasItems(response))) {
    const items = new ResponseItems(response, request, action, options);
    await replies.next();
    return { kind: 'items', items };
  }
  request.release();
  if (hasStream || files.length > 0) return { kind: 'parts', response };
  return { kind: 'value', value: await response.value(options.codec ?? msgpackCodec) };
}
