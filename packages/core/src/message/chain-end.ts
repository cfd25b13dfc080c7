import { misuse } from '../errors.js';
import { FastReply } from '../protocol.js';
import type { Message } from './message.js';
import { Outgoing } from './outgoing.js';
import { checkCode } from './reply-codes.js';

/** The result of a chain in which no action matched. */
export const UNMATCHED: unique symbol = Symbol('unmatched');

function replyWith(message: Message, result: unknown): void {
  const exchange = message.arrival;
  if (exchange.owesCode && !exchange.concluded)
    exchange.fastReply(typeof result === 'number' ? checkCode(result) : FastReply.InternalError);
  else if (typeof result === 'number' && !message.replied) exchange.fastReply(checkCode(result));
  else if (result !== undefined && !message.replied && message.expectsResponse && looksLikeReply(result))
    throw returnedValue(message);
}

function returnedValue({ action }: Message): Error {
  return misuse(`The step for ${JSON.stringify(action)} returned a value: use rpc(), or message.respond()`);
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
    if (result instanceof Error) throw result;
    replyWith(message, result === UNMATCHED ? FastReply.NotImplemented : result);
  } catch (error) {
    message.onUncaught(error);
  }
  message.arrival.discardUnread('when its handler ended');
}

export function finishWithError(message: Message, error: unknown): void {
  message.onUncaught(error);
  finish(message, undefined);
}

/** The message counts as being handled until its chain has settled. */
export function finishLater(message: Message, result: PromiseLike<unknown>): void {
  message.arrival.hold();
  result.then(
    (value) => {
      finish(message, value);
      message.arrival.release();
    },
    (error: unknown) => {
      finishWithError(message, error);
      message.arrival.release();
    },
  );
}
