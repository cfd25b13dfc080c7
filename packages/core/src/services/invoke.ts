import type { Readable } from 'node:stream';
import { SocketyError } from '../errors.js';
import { type Codec, msgpackCodec } from '../message/codec.js';
import type { Response } from '../message/incoming.js';
import { fastReplyError } from '../message/reply-codes.js';
import type { Request } from '../message/request.js';
import type { Sender } from '../message/sender.js';
import {
  type CallInfo,
  type CallOptions,
  decodeValue,
  encodeCall,
  intercept as runInterceptors,
} from '../message/unary-call.js';
import { FastReply } from '../protocol.js';
import { harmless } from '../support/deferred.js';
import { DEFAULT_MAX_ITEM_SIZE, ITEMS_MARK } from './item-format.js';
import { ItemReader } from './item-reader.js';

export interface InvokeOptions extends CallOptions {
  /** The most bytes that one item of the reply may take. 4 MiB by default. */
  readonly maxItemSize?: number;
}

/** What an action answered: a fast reply, a value, a stream of items, or a response with files or a stream of bytes. */
export type Outcome =
  | { readonly kind: 'code'; readonly code: number }
  | { readonly kind: 'value'; readonly value: unknown }
  | { readonly kind: 'items'; readonly items: AsyncIterableIterator<unknown> }
  | { readonly kind: 'parts'; readonly response: Response };

type Replies = AsyncIterableIterator<Response | number>;

/** The items of a response. The reply after it says whether they are all there. */
class ResponseItems extends ItemReader {
  private readonly codec: Codec<never, unknown>;
  private readonly signal: AbortSignal | undefined;

  constructor(
    stream: Readable,
    private readonly request: Request,
    private readonly replies: Replies,
    private readonly action: string,
    options: InvokeOptions,
  ) {
    super(stream, options.maxItemSize ?? DEFAULT_MAX_ITEM_SIZE);
    this.codec = options.codec ?? msgpackCodec;
    this.signal = options.signal;
  }

  protected decode(bytes: Buffer): unknown {
    // The request watches the signal too, but knows nothing of items that have already arrived.
    if (this.signal?.aborted)
      throw new SocketyError('CANCELLED', 'The request was cancelled by its signal', { cause: this.signal.reason });
    return decodeValue(this.codec, bytes);
  }

  protected override async confirmEnd(): Promise<void> {
    const { value: status } = await this.replies.next();
    if (status === FastReply.Accept) return;
    if (typeof status === 'number') throw fastReplyError(status, this.action);
    throw new SocketyError('BAD_PAYLOAD', `The items of ${JSON.stringify(this.action)} were not followed by a status`);
  }

  protected override onClose(): void {
    this.request.cancel();
  }
}

/** Calls an action with no contract, and tells what kind of reply it gave. An error reply rejects. */
export function invoke(sender: Sender, action: string, input?: unknown, options: InvokeOptions = {}): Promise<Outcome> {
  const whole = new Set<unknown>();
  const last = async (call: CallInfo): Promise<unknown> => {
    const request = sender.send(encodeCall(call.action, call.input, call.options), call.options);
    const outcome = await readOutcome(request, call.action, { maxItemSize: options.maxItemSize, ...call.options });
    if (outcome.kind === 'value') return outcome.value;
    if (outcome.kind === 'items') return outcome.items;
    whole.add(outcome);
    return outcome;
  };
  const toOutcome = (output: unknown): Outcome => {
    if (whole.has(output)) return output as Outcome;
    const items = (output as Partial<AsyncIterableIterator<unknown>> | null)?.[Symbol.asyncIterator]?.();
    return items === undefined ? { kind: 'value', value: output } : { kind: 'items', items };
  };
  return harmless(intercept(sender, { action, input, options }, last).then(toOutcome));
}

/** Runs the sender's interceptors around `last`, which sends the call. */
export function intercept(
  sender: Sender,
  call: CallInfo,
  last: (call: CallInfo) => Promise<unknown>,
): Promise<unknown> {
  return runInterceptors(sender.interceptors, call, last);
}

/** The second half of `invoke`, for a request to `action` that you have sent yourself. */
export async function readOutcome(request: Request, action: string, options: InvokeOptions = {}): Promise<Outcome> {
  const response = await request.response();
  if (typeof response === 'number') return { kind: 'code', code: response };
  const { stream } = response;
  if (stream === null) {
    if (response.arrival.head.files.length > 0) return { kind: 'parts', response };
    const payload = response.wholePayload() ?? (await response.dataBuffer());
    return { kind: 'value', value: decodeValue(options.codec ?? msgpackCodec, payload) };
  }
  if (response.dataSize !== ITEMS_MARK.length) return { kind: 'parts', response };
  // Before any wait: later replies are let go soon after the first.
  const replies = request.responses();
  await replies.next();
  if (ITEMS_MARK.equals(await response.dataBuffer()))
    return { kind: 'items', items: new ResponseItems(stream, request, replies, action, options) };
  stream.once('close', () => replies.return?.());
  return { kind: 'parts', response };
}
