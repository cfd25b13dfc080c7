import { type LinkedConnection, MESSAGE_BUDGET } from './internals.js';

/** A counter that its class keeps private. One that was renamed reads as NaN, which fails the audit. */
const peek = (owner: object, name: string): number => Number(Reflect.get(owner, name));

const nonZero = (counters: Record<string, number>): string[] =>
  Object.entries(counters)
    .filter(([, value]) => value !== 0)
    .map(([name, value]) => `${name}: ${value}`);

/** What is wrong with the books of one direction, at a time when nothing is under way. */
export function auditAtRest(sender: LinkedConnection, receiver: LinkedConnection): string[] {
  const { sendQueue, clientCalls, peer } = sender.session;
  const { flow, inbox, frames, serverCalls, shares, paused, openMessages } = receiver.session;
  const { scheduler } = sendQueue;
  return nonZero({
    'lost byte budget': peer.extended ? flow.budget - sendQueue.byteBudget - peek(flow, 'owedBytes') : 0,
    'lost message budget': peer.extended ? MESSAGE_BUDGET - sendQueue.messageBudget - peek(flow, 'owedMessages') : 0,
    'held bytes': flow.held,
    'undelivered messages': peek(flow, 'undelivered'),
    'bytes of open windows': shares.windows.held,
    'taken channels': scheduler === null ? 0 : peek(scheduler.channels, 'taken'),
    'weight of open heads': scheduler === null ? 0 : peek(scheduler, 'openWeight'),
    'queued bytes': sender.queuedBytes,
    'held replies': sendQueue.heldReplies,
    'awaited calls': clientCalls.awaited,
    'unanswered calls': clientCalls.unanswered,
    "calls on the caller's side": clientCalls.table.size,
    'lost heads': sendQueue.heads - frames.heads,
    'open messages': openMessages,
    'running handlers': inbox.running,
    'weight of the inbox': inbox.weight,
    'paused sockets': Number(paused),
    // An older caller need not say that it is done.
    "calls on the handler's side": peer.takesMarks ? serverCalls.table.size : 0,
    'counted memory': peer.takesMarks ? shares.held : 0,
  });
}

/** What a closed connection, and the memory that it shared, still hold once every handler has ended. */
export function auditClosed({ session, queuedBytes }: LinkedConnection): string[] {
  const { shares, inbox, clientCalls, serverCalls, sendQueue, openMessages } = session;
  const quotas = (['unread', 'windows', 'inputs', 'replies', 'responses'] as const).flatMap((name) => [
    [`share of ${name}`, shares[name].held],
    [`quota of ${name}`, shares.memory[name].used],
    [`claims on ${name}`, Number(shares.memory[name].contended)],
  ]);
  return nonZero({
    ...Object.fromEntries(quotas),
    'counted connections': shares.memory.connections,
    'queued bytes': queuedBytes,
    'held replies': sendQueue.heldReplies,
    'awaited calls': clientCalls.awaited,
    "calls on the caller's side": clientCalls.table.size,
    "calls on the handler's side": serverCalls.table.size,
    'open messages': openMessages,
    'running handlers': inbox.running,
    'streaming handlers': inbox.streaming,
    'waiting messages': inbox.length,
  });
}
