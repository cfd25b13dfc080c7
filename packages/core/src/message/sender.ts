import type { Outgoing } from './outgoing.js';
import type { Request, SendOptions } from './request.js';
import type { CallOptions, Interceptor } from './unary-call.js';

/** The sending methods, which a connection and a pool share. */
export interface Sender {
  /** What wraps its calls. Typed clients run their streaming calls through these too. */
  readonly interceptors: readonly Interceptor[];
  /** Sends a one-way message. Resolves when its bytes are handed to the operating system. */
  pass(outgoing: Outgoing<'message', false>, options?: SendOptions): Promise<void>;
  /** Sends a message that expects a reply. */
  send<HasStream extends boolean>(outgoing: Outgoing<'message', HasStream>, options?: SendOptions): Request<HasStream>;
  /** Calls an action that the peer serves with `handler.rpc`, and resolves with what it returned. */
  call<Output = unknown>(action: string, input?: unknown, options?: CallOptions): Promise<Output>;
}
