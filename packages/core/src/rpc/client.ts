import { type CallOptions, SEND_OPTIONS } from '../connection/send-options.js';
import type { Sender } from '../connection/sender.js';
import { misuse } from '../errors.js';
import { checkOptionNames } from '../option-names.js';
import { harmless } from '../support/deferred.js';
import { joinCodecs } from '../values/codec.js';
import { type Contract, methodsOf } from './contract.js';
import type { ReceivedFiles, SentFiles } from './file-parts.js';
import type { ItemSource } from './item-format.js';
import type { Method, ReturnsFiles, TakesFiles } from './method.js';
import { StreamingCall } from './streaming-call.js';

/** The options of one call. Its codecs belong to the contract. */
export type MethodCallOptions = Omit<CallOptions, 'codec'>;

type ClientMethod<M> =
  M extends Method<infer Kind, infer Input, infer Output, unknown, infer Traits>
    ? (
        input: Kind extends 'clientStream' | 'duplex'
          ? ItemSource<Input>
          : Traits extends TakesFiles
            ? SentFiles<Input>
            : Input,
        options?: MethodCallOptions,
      ) => Kind extends 'serverStream' | 'duplex'
        ? AsyncIterableIterator<Output>
        : Promise<Traits extends ReturnsFiles ? ReceivedFiles<Output> : Output>
    : never;

/** The methods of a contract, as its callers see them. */
export type Client<C extends Contract> = { readonly [Key in keyof C['methods']]: ClientMethod<C['methods'][Key]> };

export interface ServiceClientOptions {
  /** What precedes the actions when the service's handler is mounted, as in `'v1/'`. */
  readonly prefix?: string | undefined;
}

function bind(sender: Sender, action: string, method: Method): (input: unknown, options?: CallOptions) => unknown {
  const codec = joinCodecs(method.inputCodec, method.outputCodec);
  const defaults: CallOptions = Object.freeze({ codec, idempotent: method.kind === 'unary' && method.idempotent });
  const complete = (options?: CallOptions): CallOptions =>
    options === undefined
      ? defaults
      : { idempotent: defaults.idempotent, ...checkOptionNames(options, SEND_OPTIONS, action), codec };
  if (method.kind === 'unary' && !method.filesIn && !method.filesOut) {
    return (input, options) => {
      try {
        return sender.call(action, input, complete(options));
      } catch (error) {
        return Promise.reject(error);
      }
    };
  }
  const prepare = (input: unknown, options?: CallOptions): StreamingCall =>
    new StreamingCall(sender, method, { action, input, options: complete(options) });
  if (method.givesItems) return prepare;
  return (input, options) => harmless((async () => prepare(input, options).start())());
}

/** A typed client of a service, on a connection or a pool. */
export function createClient<C extends Contract>(
  contract: C,
  sender: Sender,
  options: ServiceClientOptions = {},
): Client<C> {
  if (typeof sender?.call !== 'function') throw misuse('createClient() takes a contract, then a connection or a pool');
  const { prefix = '' } = checkOptionNames(options, ['prefix'], 'createClient');
  const methods = methodsOf(contract).map(({ key, action, method }) => [key, bind(sender, prefix + action, method)]);
  return Object.fromEntries(methods);
}
