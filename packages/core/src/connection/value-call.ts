import { EMPTY, NO_FILES } from '@sockety/protocol-spec';
import { quote, SocketyError } from '../errors.js';
import { Wanted } from '../session/calls/client-call.js';
import type { Reply } from '../session/calls/later-replies.js';
import { Deferred } from '../support/deferred.js';
import { type Decoder, type Encoder, encodeWith, msgpackCodec } from '../values/codec.js';
import type { Packed, Reader } from '../values/index.js';
import { Call } from './call.js';
import type { Connection } from './connection.js';
import { Response } from './incoming.js';
import { measureAction, Outgoing } from './outgoing.js';
import { decodePayload, isInHand } from './payload.js';
import { checkAccepted } from './reply-codes.js';
import type { CallOptions } from './send-options.js';

/** @internal An absent input or output travels as an empty payload. */
export function encodeValue(codec: Encoder, value: unknown, reader: Reader | null, name: string): Uint8Array | Packed {
  return value === undefined ? EMPTY : encodeWith(codec, value as never, reader, name);
}

/** @internal */
export function encodeCall(
  action: string,
  input: unknown,
  codec: Encoder | undefined,
  reader: Reader | null,
): Outgoing<'message', false> {
  const payload = encodeValue(codec ?? msgpackCodec, input, reader, 'input');
  return new Outgoing('message', action, measureAction(action), payload, NO_FILES, false);
}

/** The one value that a reply stands for, or a promise of it if the payload is still to come. */
function resultOf(reply: Reply, action: string, codec: Decoder, connection: Connection): unknown {
  if (typeof reply === 'number') return checkAccepted(reply, action);
  if (reply.head.hasStream) {
    const advice = 'use createClient() or invoke() for items, and send() for bytes';
    throw new SocketyError('MISUSE', `${quote(action)} answers with a stream: ${advice}`);
  }
  const value = isInHand(reply) ? decodePayload(reply, codec, true) : new Response(connection, reply).value(codec);
  reply.discardUnread('by a call, which takes only a payload');
  return value;
}

/** @internal A call whose whole outcome is one promise. */
export class ValueCall extends Call {
  readonly result = new Deferred<unknown>();
  private codec: Decoder | null;

  constructor(outgoing: Outgoing, options: CallOptions | undefined) {
    super(outgoing, true, Wanted.First, options);
    this.codec = options?.codec ?? msgpackCodec;
  }

  protected override onChange(): void {
    const { codec, first, result } = this;
    if (codec === null) return;
    this.codec = null;
    try {
      if (first === null) result.reject(this.error);
      else result.settleAs(resultOf(first, this.action, codec, this.connection as Connection));
    } catch (error) {
      result.reject(error);
      if (this.active) this.fail(error as SocketyError);
    }
  }
}
