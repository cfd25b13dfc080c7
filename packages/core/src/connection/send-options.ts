import { extensionSize, MAX_EXTENSION_SIZE, MAX_METADATA_PAIRS, type Metadata, Uuid } from '@sockety/protocol-spec';
import { misuse, SocketyError, show } from '../errors.js';
import { clock } from '../platform.js';
import { CallTerms } from '../session/calls/call-terms.js';
import type { Annotations } from '../session/send/outbound-message.js';
import { type Codec, checkCodec } from '../values/codec.js';
import type { Message } from './message.js';

export interface MetadataOptions {
  /** String pairs for the receiver, up to 256 of them and 64 KiB in all. Toward a base peer they make the message fail. */
  readonly metadata?: Metadata | undefined;
  /** Metadata that may be left out toward a base peer, such as a tracing context. */
  readonly hints?: Metadata | undefined;
}

export interface RespondOptions extends MetadataOptions {
  /** Ends the request with this response, and so the caller's `responses()` loop. */
  readonly last?: boolean | undefined;
}

export interface SendOptions extends MetadataOptions {
  /** Milliseconds for the whole exchange, streams included. It replaces `replyTimeout`; `Infinity` waits for ever. */
  readonly timeout?: number | undefined;
  readonly signal?: AbortSignal | undefined;
  /** A handler's context or message. The call inherits its deadline and its cancellation. */
  readonly parent?: Message | { readonly message: Message } | undefined;
  /** The message's id, to keep it across a retry on another connection. By default a new one. */
  readonly id?: Uuid | undefined;
  /** Lets a pool try again after a lost connection, when the message may already have been handled. */
  readonly idempotent?: boolean | undefined;
}

export interface CallOptions extends SendOptions {
  /** MessagePack by default. The handler must use the same format. */
  readonly codec?: Codec<never, unknown> | undefined;
}

/** @internal */
export const METADATA_OPTIONS: readonly string[] = ['metadata', 'hints'];
/** @internal */
export const RESPOND_OPTIONS: readonly string[] = [...METADATA_OPTIONS, 'last'];
/** @internal */
export const SEND_OPTIONS: readonly string[] = ['timeout', 'signal', ...METADATA_OPTIONS, 'idempotent', 'parent', 'id'];
/** @internal */
export const CALL_OPTIONS: readonly string[] = ['codec', ...SEND_OPTIONS];

const SURELY_FITS = MAX_EXTENSION_SIZE / 4;
const NO_SIGNALS: readonly AbortSignal[] = [];

/** @internal What the checked options of a call come to; null if nothing. */
export function termsOf(options: CallOptions): CallTerms | null {
  const { timeout, signal, parent, id, codec, idempotent } = options;
  if (id !== undefined && !(id instanceof Uuid))
    throw misuse(`id must be a Uuid, such as a request's id, not ${show(id)}`);
  if (timeout !== undefined && (typeof timeout !== 'number' || Number.isNaN(timeout)))
    throw misuse(`timeout is a number of milliseconds, not ${show(timeout)}`);
  if (signal !== undefined && typeof signal?.addEventListener !== 'function')
    throw misuse('signal must be an AbortSignal');
  if (idempotent !== undefined && typeof idempotent !== 'boolean')
    throw misuse(`idempotent is true or false, not ${show(idempotent)}`);
  if (codec !== undefined && typeof codec?.decode !== 'function') checkCodec(codec, 'codec', 'decode');

  const annotations = annotationsOf(options);
  let limit = timeout === undefined ? null : { timeout, at: clock.now() + timeout };
  let signals = signal === undefined ? NO_SIGNALS : [signal];
  if (parent !== undefined) {
    const served = (parent !== null && 'message' in parent ? parent.message : parent)?.call;
    if (served === undefined) throw misuse("parent must be a handler's context or message");
    const { deadline } = served;
    if (deadline !== null && (limit === null || deadline < limit.at))
      limit = { timeout: deadline - clock.now(), at: deadline };
    signals = [...signals, served.signal];
  }
  const plain = annotations === null && limit === null && signals === NO_SIGNALS && id === undefined;
  return plain ? null : new CallTerms(annotations, limit, signals, id !== undefined);
}

/** @internal */
export function annotationsOf({ metadata, hints }: MetadataOptions): Annotations | null {
  if (metadata === undefined && hints === undefined) return null;
  const all: Metadata = { ...checkPairs(hints, 'hints'), ...checkPairs(metadata, 'metadata') };
  const keys = Object.keys(all);
  if (keys.length === 0) return null;
  if (keys.length > MAX_METADATA_PAIRS || isTooLarge(all, keys)) {
    throw new SocketyError('LIMIT_EXCEEDED', `Metadata may have ${MAX_METADATA_PAIRS} pairs and take 64 KiB`, {
      maybeHandled: false,
    });
  }
  return { all, required: metadata !== undefined && Object.keys(metadata ?? {}).length > 0 };
}

/** Counting bytes is slow, and needless for so few characters that they fit at three bytes each. */
function isTooLarge(metadata: Metadata, keys: readonly string[]): boolean {
  let characters = 0;
  for (const key of keys) characters += key.length + metadata[key].length;
  return characters > SURELY_FITS && extensionSize({ kind: 'metadata', metadata }) > MAX_EXTENSION_SIZE;
}

function checkPairs(pairs: Metadata | undefined, name: string): Metadata | undefined {
  if (pairs === undefined || pairs === null) return undefined;
  // A Map or Headers has no properties, and so would be sent as nothing.
  if (typeof pairs !== 'object' || Symbol.iterator in pairs)
    throw misuse(`${name} is a plain object of strings, not ${show(pairs)}`);
  for (const key in pairs) {
    if (typeof pairs[key] !== 'string')
      throw misuse(`Metadata values are strings, but ${JSON.stringify(key)} is ${typeof pairs[key]}`);
  }
  return pairs;
}
