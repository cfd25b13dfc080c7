import { Random } from '../random.js';
import type { Trial } from '../trials.js';
import { inMemory } from './bodies.js';
import { audit } from './books.js';
import type { Exchange } from './exchange.js';
import { MAX_CHANNELS, type Side } from './internals.js';
import { Planner } from './planner.js';
import { World } from './world.js';

const SIDES: readonly Side[] = ['client', 'server'];

/** Runs the plan that a seed stands for, and checks every promise that the library makes about it. */
export async function simulate(seed: number): Promise<Trial> {
  const random = new Random(seed);
  const plan = new Planner(random).plan();
  const world = new World(plan, random);
  const { client, server } = world.ends;
  const findings: string[] = [];

  let settled = await world.settle();
  if (settled && client.state === 'open' && server.state === 'open') {
    findings.push(...audit(client, server).map((fault) => `from client to server, ${fault}`));
    findings.push(...audit(server, client).map((fault) => `from server to client, ${fault}`));
    world.disrupt({ kind: 'close', side: random.pick(SIDES) });
    settled = await world.settle();
  }
  if (!settled || client.state !== 'closed' || server.state !== 'closed') {
    findings.push(`deadlock: the client is ${client.state} and the server is ${server.state}`);
  }

  const { ledger, exchanges } = world;
  const failed = exchanges.filter(({ outcome }) => outcome.failures.length > 0).length;
  return {
    findings: [
      ...ledger.crashes,
      ...ledger.mismatches,
      ...SIDES.flatMap((side) => judgeEnd(world, side)),
      ...ledger.unsettled,
      ...exchanges.flatMap((exchange) => judgeExchange(world, exchange)),
      ...findings,
    ],
    counts: {
      'exchanges intact': exchanges.length - failed,
      'exchanges that failed visibly': failed,
      'bytes carried': client.stats.bytesReceived + server.stats.bytesReceived,
      'runs as base peers': Number(plan.baseChannels !== null),
      'runs with a disruption': Number(plan.disruptions.length > 0),
    },
    details: () => ({ plan, failures: exchanges.map(({ outcome }) => outcome.failures.map(describeFailure)) }),
  };
}

const describeFailure = ({ task, error }: Exchange['outcome']['failures'][number]): string =>
  `${task} failed with ${error.code}: ${error.message}`;

/** Whether the connection itself may fail. A base peer cannot close without a race, and loses a channel to each abort. */
function mayBreak({ plan: { baseChannels, disruptions, harsh, exchanges }, closedEarly }: World): boolean {
  if (harsh || closedEarly || disruptions.some(({ kind }) => kind !== 'close')) return true;
  if (baseChannels === null) return false;
  return disruptions.length > 0 || (baseChannels < MAX_CHANNELS && exchanges.some(({ faulty }) => faulty));
}

function judgeEnd(world: World, side: Side): string[] {
  const { plan, ends, delivered } = world;
  const findings: string[] = [];
  const { error } = ends[side].session;
  if (error !== null && (!mayBreak(world) || error.code === 'PROTOCOL_ERROR')) {
    findings.push(`the ${side} failed with ${error.code}: ${error.message}`);
  }
  // A message that has to wait for a channel may be overtaken.
  const ordered = (plan.baseChannels ?? MAX_CHANNELS) === MAX_CHANNELS;
  // So may one whose payload has first to prove empty.
  const inLine = delivered[side].filter(
    ({ plan: { request } }) => request.payload.size > 0 || inMemory(request.payload),
  );
  const late = inLine.find(({ index }, i, all) => i > 0 && index < all[i - 1].index);
  if (ordered && late !== undefined) findings.push(`${late.outcome.name} arrived out of order`);
  return findings;
}

function judgeExchange(world: World, { plan: { faulty }, outcome }: Exchange): string[] {
  const { name, handled, verdict, failures } = outcome;
  const neverHandled = verdict?.maybeHandled === false;
  if (handled && neverHandled) return [`${name} was handled, but marked as never handled: ${verdict.message}`];
  if (faulty || mayBreak(world)) return [];
  // A graceful close may turn a request away, and must lose nothing else.
  if (neverHandled && world.plan.disruptions.length > 0) return [];
  if (!handled && failures.length === 0) return [`${name} was lost silently`];
  return failures.map((failure) => `${name} had no fault, but ${describeFailure(failure)}`);
}
