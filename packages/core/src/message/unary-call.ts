import { SocketyError } from '../errors.js';
import { EMPTY, FastReply, NO_FILES } from '../protocol.js';
import { type Call, type Caller, Interest } from '../session/call.js';
import { Deferred, harmless } from '../support/deferred.js';
import { type Codec, decodeWith, encodeWith, jsonCodec, msgpackCodec } from './codec.js';
import type { Connection } from './connection.js';
import { Response } from './incoming.js';
import { measureAction, Outgoing } from './outgoing.js';
import { fastReplyError } from './reply-codes.js';
import { createCall, type SendOptions } from './request.js';

export interface CallOptions extends SendOptions {
  /** MessagePack by default. The handler must use the same format. */
  readonly codec?: Codec<never, unknown>;
  /** Lets a pool try again after a lost connection, when the call may already have run. */
  readonly idempotent?: boolean;
}

/** A call as an interceptor sees it. */
export interface CallInfo {
  readonly action: string;
  readonly input: unknown;
  readonly options: CallOptions;
}

/** Wraps a call. It may change the call that it gives to `next`, repeat it, or answer by itself. */
export type Interceptor = (call: CallInfo, next: (call: CallInfo) => Promise<unknown>) => Promise<unknown>;

/** @internal */
export function intercept(
  interceptors: readonly Interceptor[],
  call: CallInfo,
  last: (call: CallInfo) => Promise<unknown>,
): Promise<unknown> {
  const from = async (index: number, current: CallInfo): Promise<unknown> =>
    index === interceptors.length ? last(current) : interceptors[index](current, (next) => from(index + 1, next));
  return harmless(from(0, call));
}

/** @internal An absent input or output travels as an empty payload. */
export function encodeValue(codec: Codec<never, unknown>, value: unknown): Uint8Array {
  return value === undefined ? EMPTY : encodeWith(codec, value as never);
}

/** @internal In a custom format, such as protobuf, an empty payload can be a value. */
export function meansAbsent(codec: Codec<never, unknown>, payload: Buffer): boolean {
  return payload.length === 0 && (codec === msgpackCodec || codec === jsonCodec);
}

/** @internal */
export function decodeValue(codec: Codec<never, unknown>, payload: Buffer): unknown {
  return meansAbsent(codec, payload) ? undefined : decodeWith(codec, payload);
}

class Result extends Deferred<unknown> implements Caller {
  constructor(
    private readonly connection: Connection,
    private readonly call: Call,
    private readonly codec: Codec<never, unknown>,
  ) {
    super();
  }

  onChange(): void {
    const { call } = this;
    const { first } = call;
    call.caller = null;
    if (first === null) this.reject(call.error);
    else if (first === FastReply.Accept) this.resolve(undefined);
    else if (typeof first === 'number') this.reject(fastReplyError(first, call.action));
    else if (first.head.hasStream) this.refuseStream();
    else {
      const response = new Response(this.connection, first);
      const payload = response.wholePayload();
      if (payload !== null) this.decode(payload);
      else
        response.dataBuffer().then(
          (bytes) => this.decode(bytes),
          (error: unknown) => this.reject(error),
        );
      first.discardUnread('by call(), which takes only a payload');
    }
  }

  private refuseStream(): void {
    const { call } = this;
    const advice = 'use createClient() or invoke() for items, and send() for bytes';
    const error = new SocketyError('MISUSE', `${JSON.stringify(call.action)} answers with a stream: ${advice}`);
    this.reject(error);
    call.fail(error);
  }

  private decode(payload: Buffer): void {
    try {
      this.resolve(decodeValue(this.codec, payload));
    } catch (error) {
      this.reject(error);
    }
  }
}

/** @internal */
export function encodeCall(action: string, input: unknown, options?: CallOptions): Outgoing<'message', false> {
  const payload = encodeValue(options?.codec ?? msgpackCodec, input);
  return new Outgoing('message', action, measureAction(action), payload, NO_FILES, false);
}

/** @internal Throws if the options are wrong. */
export function sendCall(connection: Connection, outgoing: Outgoing, options?: CallOptions): Promise<unknown> {
  const call = createCall(connection.session, outgoing, true, options);
  const result = new Result(connection, call, options?.codec ?? msgpackCodec);
  call.caller = result;
  call.interest = Interest.Only;
  connection.dispatch(call);
  return result.promise;
}

/** @internal */
export function callOnce(
  connection: Connection,
  action: string,
  input: unknown,
  options?: CallOptions,
): Promise<unknown> {
  try {
    return sendCall(connection, encodeCall(action, input, options), options);
  } catch (error) {
    return Promise.reject(error);
  }
}
