import { BYTE_BUDGET, type LinkedConnection, MESSAGE_BUDGET } from './internals.js';

/** A counter that its class keeps private. One that was renamed reads as NaN, which fails the audit. */
const peek = (owner: object, name: string): number => Number(Reflect.get(owner, name));

/** What is wrong with the books of one direction, at a time when nothing is under way. */
export function audit(sender: LinkedConnection, receiver: LinkedConnection): string[] {
  const { outbound, calls, extended } = sender.session;
  const { flow, inbox, inbound, collectors, paused } = receiver.session;
  const { scheduler } = outbound;
  const mustBeZero = {
    'lost byte budget': extended ? BYTE_BUDGET - outbound.byteBudget - peek(flow, 'owedBytes') : 0,
    'lost message budget': extended ? MESSAGE_BUDGET - outbound.messageBudget - peek(flow, 'owedMessages') : 0,
    'held bytes': flow.held,
    'undelivered messages': peek(flow, 'undelivered'),
    'bytes of open windows': peek(flow, 'windows'),
    'taken channels': scheduler === null ? 0 : peek(scheduler.channels, 'taken'),
    'weight of open heads': scheduler === null ? 0 : peek(scheduler, 'openWeight'),
    'queued bytes': sender.queuedBytes,
    'unsent reply bytes': outbound.unsentReplyBytes,
    'awaited calls': calls.awaited,
    'lost heads': outbound.heads - inbound.heads,
    'open arrivals': inbound.open?.length ?? 0,
    'running handlers': inbox.running,
    'weight of the inbox': inbox.weight,
    'half-collected bytes': collectors.bytes,
    'paused sockets': Number(paused),
  };
  return Object.entries(mustBeZero)
    .filter(([, value]) => value !== 0)
    .map(([name, value]) => `${name}: ${value}`);
}
