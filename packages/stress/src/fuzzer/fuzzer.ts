import { Random } from '../random.js';
import { auditClosed } from '../simulation/books.js';
import { createFrameDecoder } from '../simulation/internals.js';
import { Planner } from '../simulation/planner.js';
import type { Filter } from '../simulation/socket.js';
import { World } from '../simulation/world.js';
import type { Trial } from '../trials.js';
import { Forger } from './forger.js';
import { Mutator } from './mutator.js';

/** Virtual milliseconds for which a client that the damage has left waiting stays: past `unreadTimeout`. */
const CLIENT_STAY = 35_000;

/** The last two are for a client that leaves, and for one that never finishes its handshake. */
const FAIR_ENDS: readonly string[] = ['PROTOCOL_ERROR', 'LIMIT_EXCEEDED', 'CONNECTION_CLOSED', 'TIMEOUT'];

/** Passes bytes on unchanged, and reports if they are not frames. */
function expectFrames(findings: string[]): Filter {
  const decoder = createFrameDecoder(() => {});
  return (bytes) => {
    try {
      decoder.push(bytes);
    } catch (error) {
      findings.push(`the server wrote what is not a frame: ${(error as Error).message}`);
      decoder.stop();
    }
    return bytes;
  };
}

/**
 * Damages what a live client sends to a server session. Unlike a recording, a live client also answers the server's
 * requests and gives it credit, so the damage reaches the code for those too.
 */
export async function fuzz(seed: number): Promise<Trial> {
  const random = new Random(seed);
  const plan = { ...new Planner(random).plan(), disruptions: [], relay: null };
  const damage = new (random.chance(0.5) ? Mutator : Forger)(new Random(random.uint32()));
  const findings: string[] = [];
  const world = new World(plan, random, { client: (bytes) => damage.filter(bytes), server: expectFrames(findings) });
  const { server } = world.ends;

  await world.settle(CLIENT_STAY);
  const survived = server.state === 'open';
  world.disrupt({ kind: random.pick(['destroy', 'reset', 'silence']), side: 'client' });
  if (!(await world.settle()) || server.state !== 'closed') findings.push(`deadlock: the server is ${server.state}`);
  else findings.push(...auditClosed(server).map((fault) => `once closed, ${fault}`));

  const { error } = server.session;
  if (error !== null && !FAIR_ENDS.includes(error.code) && !error.message.startsWith('The peer says')) {
    findings.push(`the server failed with ${error.code}: ${error.message}`);
  }
  const ending = survived ? 'stayed open' : FAIR_ENDS.includes(error?.code ?? '') ? error?.code : 'closed otherwise';
  return {
    findings: [...world.ledger.crashes, ...world.ledger.unsettled, ...findings],
    counts: {
      mutations: damage.log.length,
      'messages handled by the server': server.stats.messagesReceived,
      [`sessions: ${ending}`]: 1,
    },
    details: () => ({ plan, mutations: damage.log, serverError: error?.message }),
  };
}
