import { misuse } from '../errors.js';
import { checkOptionNames } from '../option-names.js';
import { EventEmitter } from '../platform.js';
import { Wanted } from '../session/calls/client-call.js';
import { harmless } from '../support/deferred.js';
import { Call } from './call.js';
import type { Connection } from './connection.js';
import { checkMessage, checkOneWay, type Outgoing } from './outgoing.js';
import { CallRequest, type Request } from './request.js';
import { CALL_OPTIONS, type CallOptions, SEND_OPTIONS, type SendOptions } from './send-options.js';
import { encodeCall, ValueCall } from './value-call.js';

/** A call as an interceptor sees it. */
export interface CallInfo {
  readonly action: string;
  readonly input: unknown;
  readonly options: CallOptions;
}

/** Wraps a call. It may change the call that it gives to `next`, repeat it, or answer by itself. */
export type Interceptor = (call: CallInfo, next: (call: CallInfo) => Promise<unknown>) => Promise<unknown>;

/** The sending methods, which a connection and a pool share. */
export interface Sender {
  /** What wraps its calls. Typed clients, `invoke` and the gateway run theirs through these too. */
  readonly interceptors: readonly Interceptor[];
  /** Sends a one-way message. Resolves when its bytes are handed to the operating system. */
  pass(outgoing: Outgoing<'message', false>, options?: SendOptions): Promise<void>;
  /** Sends a message that expects a reply. */
  send<HasStream extends boolean>(outgoing: Outgoing<'message', HasStream>, options?: SendOptions): Request<HasStream>;
  /** Calls an action that the peer serves with `handler.rpc`, and resolves with what it returned. */
  call<Output = unknown>(action: string, input?: unknown, options?: CallOptions): Promise<Output>;
}

/** Runs the sender's interceptors, the first outermost, around `last`, which makes the call. */
export function intercept(
  { interceptors }: Sender,
  call: CallInfo,
  last: (call: CallInfo) => Promise<unknown>,
): Promise<unknown> {
  const from = (index: number, current: CallInfo): Promise<unknown> => {
    try {
      if (typeof current?.action !== 'string') throw misuse('An interceptor must give next() the call: next(call)');
      if (index === interceptors.length) return last(current);
      return Promise.resolve(interceptors[index](current, (next) => from(index + 1, next)));
    } catch (error) {
      return Promise.reject(error);
    }
  };
  return harmless(from(0, call));
}

/** @internal */
export function checkInterceptors(interceptors: readonly Interceptor[] | undefined = []): readonly Interceptor[] {
  if (Array.isArray(interceptors) && interceptors.every((each) => typeof each === 'function')) return interceptors;
  throw misuse('interceptors must be an array of functions');
}

/** The one way out for every message of a connection or a pool. They differ only in where it goes. */
export abstract class BaseSender<Events extends Record<keyof Events, unknown[]>>
  extends EventEmitter<Events>
  implements Sender
{
  abstract readonly interceptors: readonly Interceptor[];

  /** @internal The connection for the next message, or null if it has to wait for one. */
  protected abstract pick(): Connection | null;

  /** @internal */
  protected abstract dispatch(call: Call, connection: Connection | null): void;

  pass(outgoing: Outgoing<'message', false>, options?: SendOptions): Promise<void> {
    if (options !== undefined) checkOptionNames(options, SEND_OPTIONS, 'pass');
    const call = new Call(checkOneWay(outgoing), false, Wanted.None, options);
    if (call.begin()) this.dispatch(call, this.pick());
    return call.written.promise;
  }

  send<HasStream extends boolean>(outgoing: Outgoing<'message', HasStream>, options?: SendOptions): Request<HasStream> {
    if (options !== undefined) checkOptionNames(options, SEND_OPTIONS, 'send');
    const call = new Call(checkMessage(outgoing), true, Wanted.Undecided, options);
    const request = new CallRequest(call, outgoing.hasStream && outgoing.stream === null);
    if (call.begin()) this.dispatch(call, this.pick());
    return request as Request as Request<HasStream>;
  }

  call<Output = unknown>(action: string, input?: unknown, options?: CallOptions): Promise<Output> {
    try {
      if (options !== undefined) checkOptionNames(options, CALL_OPTIONS, 'call');
      if (this.interceptors.length === 0) return this.callOnce(action, input, options) as Promise<Output>;
    } catch (error) {
      return Promise.reject(error);
    }
    const last = (call: CallInfo): Promise<unknown> =>
      this.callOnce(call.action, call.input, checkOptionNames(call.options, CALL_OPTIONS, 'call'));
    return intercept(this, { action, input, options: options ?? {} }, last) as Promise<Output>;
  }

  private callOnce(action: string, input: unknown, options: CallOptions | undefined): Promise<unknown> {
    const connection = this.pick();
    // Encoded now, since the caller may change the input while the call waits.
    const call = new ValueCall(encodeCall(action, input, options?.codec, connection?.reader ?? null), options);
    if (call.begin()) this.dispatch(call, connection);
    return call.result.promise;
  }
}
