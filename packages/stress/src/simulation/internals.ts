// All that the simulation knows of the core beyond its public API.
import { type Authenticate, Connection, createServer, type Limits, type Message } from 'sockety';
import type { Link, Clock as SessionClock } from '../../../core/dist/session/ports.js';
import type { Session } from '../../../core/dist/session/session.js';

export * from '@sockety/protocol-spec';
export type { SessionClock };

export interface LinkedConnection extends Connection {
  readonly session: Session;
  onSocketClosed(): void;
}

export interface Transport extends Link {
  attach(connection: LinkedConnection): void;
}

export type Side = 'client' | 'server';

interface Setup {
  readonly clock: SessionClock;
  readonly turns: object;
}

const Constructor = Connection as unknown as new (transport: Transport, setup: Setup) => LinkedConnection;
const setupOf = (maker: object): Setup => Reflect.get(maker, 'setup');
const DIALLER = 0;

/** Makes the library's one clock tell the time of a simulation, and forgets what its handlers took before. */
export function installClock(clock: SessionClock): void {
  const setup = setupOf(createServer());
  Object.assign(setup.clock, clock);
  Object.assign(setup.turns, Reflect.construct(setup.turns.constructor, [setup.clock]));
}

/** Makes connections that share their limits and their memory, as those of one server do. */
export function connectionMaker(
  limits: Partial<Limits>,
  authenticate?: Authenticate,
): (side: Side, transport: Transport) => LinkedConnection {
  const setup = setupOf(createServer({ ...limits, authenticate }));
  const owner = { authenticate, onOpen() {}, onEnd() {} };
  return (side, transport) =>
    new Constructor(transport, {
      ...setup,
      ...(side === 'client' ? { role: DIALLER, owner: null } : { owner }),
    } as Setup);
}

/** Makes a connection hear its peer announce version 1. The released build cannot stand in: its collector ends calls. */
export function hearVersion1({ session }: LinkedConnection): void {
  const onHello = session.onHello.bind(session);
  session.onHello = (hello) => onHello({ ...hello, version: 1 });
}

/** When a message's caller gives up, by the simulation's clock. */
export const deadlineOf = (message: Message): number | null => Reflect.get(message, 'call').deadline;
