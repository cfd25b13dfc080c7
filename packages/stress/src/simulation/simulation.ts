import type { SocketyError } from 'sockety';
import { Random } from '../random.js';
import type { Trial } from '../trials.js';
import { inMemory } from './bodies.js';
import { auditAtRest, auditClosed } from './books.js';
import { type LinkedConnection, MAX_CHANNELS, type Side, SMALL_PAYLOAD } from './internals.js';
import type { Errand } from './ledger.js';
import { isExchange } from './plan.js';
import { LONGEST_TIMEOUT, Planner } from './planner.js';
import { World } from './world.js';

const SIDES: readonly Side[] = ['client', 'server'];

/** Runs the plan that a seed stands for, and checks every promise that the library makes about it. */
export async function simulate(seed: number): Promise<Trial> {
  const random = new Random(seed);
  const plan = new Planner(random).plan();
  const world = new World(plan, random);
  const { client, server } = world.ends;
  const connections = world.hops.flatMap(({ ends }) => [ends.client, ends.server]);
  const allAre = (wanted: string): boolean => connections.every(({ state }) => state === wanted);
  const findings: string[] = [];

  let settled = await world.settle();
  if (settled) {
    // A handler's side counts a timeout from when it heard of it, and so ends later than the caller's.
    world.clock.after(LONGEST_TIMEOUT, () => {});
    settled = await world.settle();
  }
  if (settled && allAre('open')) {
    for (const { ends } of world.hops) {
      findings.push(...auditAtRest(ends.client, ends.server).map((fault) => `from client to server, ${fault}`));
      findings.push(...auditAtRest(ends.server, ends.client).map((fault) => `from server to client, ${fault}`));
    }
    world.disrupt({ kind: 'close', side: random.pick(SIDES) });
    settled = await world.settle();
  }
  if (settled && allAre('closed'))
    findings.push(...connections.flatMap(auditClosed).map((fault) => `once closed, ${fault}`));
  else findings.push(`deadlock: the connections are ${connections.map(({ state }) => state).join(', ')}`);

  const { ledger, errands } = world;
  const failed = errands.filter(({ outcome }) => outcome.failures.length > 0).length;
  return {
    findings: [
      ...ledger.crashes,
      ...ledger.mismatches,
      ...connections.flatMap((connection) => judgeConnection(world, connection)),
      ...SIDES.flatMap((side) => judgeOrder(world, side)),
      ...SIDES.flatMap((side) => judgeStarts(world, side)),
      ...ledger.unsettled,
      ...errands.flatMap((errand) => judgeErrand(world, errand)),
      ...findings,
    ],
    counts: {
      'requests intact': errands.length - failed,
      'requests that failed visibly': failed,
      'calls shed': client.stats.shedCalls + server.stats.shedCalls,
      'bytes carried': client.stats.bytesReceived + server.stats.bytesReceived,
      'runs as base peers': Number(plan.baseChannels !== null),
      'runs in version 1': Number(client.session.peer.version === 1),
      'runs through a relay': Number(plan.relay !== null),
      'runs with a disruption': Number(plan.disruptions.length > 0),
    },
    details: () => ({ plan, failures: errands.map(({ outcome }) => outcome.failures.map(describeFailure)) }),
  };
}

const describeFailure = ({ task, error }: Errand['outcome']['failures'][number]): string =>
  `${task} failed with ${error.code}: ${error.message}`;

/** Whether the connection itself may fail. A base peer cannot close without a race, and loses a channel to each abort. */
function mayBreak({ plan: { baseChannels, disruptions, harsh, errands, relay }, closedEarly }: World): boolean {
  if (harsh || closedEarly || disruptions.some(({ kind }) => kind !== 'close')) return true;
  // What a relay has taken on it cannot pass to a connection that is closing.
  if (baseChannels === null) return relay !== null && disruptions.length > 0;
  return disruptions.length > 0 || (baseChannels < MAX_CHANNELS && errands.some(({ faulty }) => faulty));
}

function judgeConnection(world: World, { session: { error } }: LinkedConnection): string[] {
  const excused = error === null || (mayBreak(world) && error.code !== 'PROTOCOL_ERROR');
  return excused ? [] : [`a connection failed with ${error.code}: ${error.message}`];
}

function judgeOrder({ plan: { baseChannels }, delivered }: World, side: Side): string[] {
  // A message that has to wait for a channel may be overtaken.
  if ((baseChannels ?? MAX_CHANNELS) < MAX_CHANNELS) return [];
  // So may one whose payload has first to prove empty.
  const inLine = delivered[side].filter(
    ({ plan }) => !isExchange(plan) || plan.request.payload.size > 0 || inMemory(plan.request.payload),
  );
  return firstOutOfOrder(inLine, 'arrived');
}

/** The functions of small calls start in the order sent, wherever a read cuts a payload from its head. */
function judgeStarts({ plan: { baseChannels, relay, version }, ledger }: World, from: Side): string[] {
  if (baseChannels !== null || relay !== null || version === 1) return [];
  const small = [...ledger.started].filter(
    ({ plan }) => plan.from === from && !isExchange(plan) && plan.size <= SMALL_PAYLOAD / 2,
  );
  return firstOutOfOrder(small, 'started');
}

function firstOutOfOrder(errands: Errand[], verb: string): string[] {
  const late = errands.find(({ index }, i) => i > 0 && index < errands[i - 1].index);
  return late === undefined ? [] : [`${late.outcome.name} ${verb} out of order`];
}

/** Whether the library may fail a call in this way with no fault injected. */
function isFair(
  { plan: { errands, disruptions, baseChannels } }: World,
  { plan }: Errand,
  error: SocketyError,
): boolean {
  // Any call that is made while a handler runs may be that handler's, so a deadlock can cost others too.
  const nesting = errands.some((other) => !isExchange(other) && other.depth > 0);
  if (nesting && error.message.includes('Nested calls wait for each other')) return true;
  // A base peer is told only a code.
  const code =
    baseChannels !== null && ['INTERNAL_ERROR', 'REJECTED', 'BAD_REQUEST'].includes(error.code) ? 'any' : error.code;
  if (nesting && code === 'any') return true;
  if (isExchange(plan)) return false;
  if (plan.timeout !== undefined && (code === 'TIMEOUT' || code === 'UNAVAILABLE')) return true;
  // A one-way message whose time runs out at both ends at once may hear of it from the peer first.
  if (plan.timeout !== undefined && plan.method === 'note' && code === 'DISCARDED') return true;
  return plan.depth > 0 && disruptions.length > 0 && code === 'CONNECTION_CLOSED';
}

function judgeErrand(world: World, errand: Errand): string[] {
  const { name, handled, verdict, failures } = errand.outcome;
  const neverHandled = verdict?.maybeHandled === false;
  if (handled && neverHandled) return [`${name} was handled, but marked as never handled: ${verdict.message}`];
  if (errand.plan.faulty || mayBreak(world)) return [];
  // A graceful close may turn a request away, and must lose nothing else.
  if (neverHandled && world.plan.disruptions.length > 0) return [];
  if (!handled && failures.length === 0) return [`${name} was lost silently`];
  return failures
    .filter(({ error }) => !isFair(world, errand, error))
    .map((failure) => `${name} had no fault, but ${describeFailure(failure)}`);
}
