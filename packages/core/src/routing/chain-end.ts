import { FastReply } from '@sockety/protocol-spec';
import type { Message } from '../connection/message.js';
import { Outgoing } from '../connection/outgoing.js';
import { checkCode } from '../connection/reply-codes.js';
import { misuse, quote } from '../errors.js';

/** The result of a chain in which no action matched. Mounted handlers of another copy of the package give it too. */
export const UNMATCHED: unique symbol = Symbol.for('sockety.unmatched');

/** An Error of any realm: a test runner has its own. */
export const isError = (value: unknown): value is Error =>
  typeof value === 'object' && (value instanceof Error || Object.prototype.toString.call(value) === '[object Error]');

function replyWith(message: Message, result: unknown): void {
  const { call } = message;
  if (typeof result === 'number' && (call.open || !call.replied)) call.fastReply(checkCode(result));
  else if (result !== undefined && !call.replied && call.expectsReply && looksLikeReply(result))
    throw returnedValue(message);
}

function returnedValue({ action }: Message): Error {
  return misuse(`The step for ${quote(action)} returned a value: use rpc(), or message.respond()`);
}

/** A timer, a stream or the like is what a step that replies later happens to return. */
function looksLikeReply(result: unknown): boolean {
  if (typeof result !== 'object' || result === null) return typeof result === 'string';
  return (
    result instanceof Outgoing || [Object.prototype, Array.prototype, null].includes(Object.getPrototypeOf(result))
  );
}

/** Answers a message by what its chain returned. */
export function finish(message: Message, result: unknown): void {
  try {
    if (isError(result)) throw result;
    replyWith(message, result === UNMATCHED ? FastReply.NotImplemented : result);
  } catch (error) {
    message.onUncaught(error);
  }
  message.inbound.discardUnread('when its handler ended');
}

export function finishWithError(message: Message, error: unknown): void {
  message.onUncaught(error);
  finish(message, undefined);
}

/** The message counts as being handled until its chain has settled. */
export function finishLater(message: Message, result: PromiseLike<unknown>): void {
  message.call.hold();
  result.then(
    (value) => {
      finish(message, value);
      message.call.unhold();
    },
    (error: unknown) => {
      finishWithError(message, error);
      message.call.unhold();
    },
  );
}
