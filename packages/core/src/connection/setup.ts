import { EMPTY } from '@sockety/protocol-spec';
import { misuse } from '../errors.js';
import { DEFAULT_LIMITS, type Limits, resolveLimits } from '../limits.js';
import { clock, heapLimit } from '../platform.js';
import { Role } from '../session/handshake.js';
import type { SessionSetup } from '../session/host.js';
import { Memory } from '../session/load/memory.js';
import { Turns } from '../session/load/turns.js';
import { fitValuesToHeap, pack, unpackCredentials } from '../values/index.js';
import type { Owner } from './dispatcher.js';
import { checkInterceptors, type Interceptor } from './sender.js';

type Optional<Options> = { readonly [Name in keyof Options]?: Options[Name] | undefined };

export interface ConnectionOptions extends Optional<Limits> {
  /** They wrap every call, the first outermost. */
  readonly interceptors?: readonly Interceptor[] | undefined;
}

export interface ClientOptions extends ConnectionOptions {
  /** Given to the server's `authenticate`: plain data, as MessagePack. Without TLS they cross the network in the clear. */
  readonly credentials?: unknown;
}

/** @internal What all the connections of one server, or the one of a client, are made with. */
export interface Setup extends SessionSetup {
  readonly interceptors: readonly Interceptor[];
  readonly owner: Owner | null;
}

/** @internal */
export const CONNECTION_OPTIONS: readonly string[] = [...Object.keys(DEFAULT_LIMITS), 'interceptors'];
/** @internal */
export const CLIENT_OPTIONS: readonly string[] = [...CONNECTION_OPTIONS, 'credentials'];

/** They share a packet of 64 KiB with the rest of the Hello. */
const MAX_CREDENTIALS_SIZE = 60 * 1024;

// There is one event loop and one heap, however many servers and clients share them.
const turns = new Turns(clock);
fitValuesToHeap(heapLimit);

function createSetup(options: ConnectionOptions, role: Role, credentials: Buffer, owner: Owner | null): Setup {
  const limits = resolveLimits(options);
  const interceptors = checkInterceptors(options.interceptors);
  return { role, credentials, limits, clock, memory: new Memory(limits.maxMemory, clock), turns, interceptors, owner };
}

/** @internal */
export function serverSetup(options: ConnectionOptions, owner: Owner): Setup {
  return createSetup(options, owner.authenticate === undefined ? Role.Acceptor : Role.Guard, EMPTY, owner);
}

/** @internal */
export function clientSetup(options: ClientOptions): Setup {
  return createSetup(options, Role.Dialler, encodeCredentials(options.credentials), null);
}

/** @internal */
export function encodeCredentials(credentials: unknown): Buffer {
  if (credentials === undefined) return EMPTY;
  if (typeof credentials === 'function')
    throw misuse('credentials may be a function only in createPool(): give its result');
  const { bytes } = pack(credentials, 'plain', 'credentials');
  if (bytes.length > MAX_CREDENTIALS_SIZE) throw misuse('credentials may take at most 60 KiB');
  try {
    unpackCredentials(bytes);
  } catch (cause) {
    throw misuse(`A server would refuse these credentials unread: ${(cause as Error).message}`, cause);
  }
  return bytes;
}
