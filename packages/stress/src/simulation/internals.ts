// All that the simulation knows of the core beyond its public API.
import './entropy.js';
import { type Authenticate, Connection, DEFAULT_LIMITS, type Limits } from 'sockety';
import type { Link } from '../../../core/dist/session/ports.js';
import type { Session } from '../../../core/dist/session/session.js';

export * from '../../../../protocol-spec/dist/index.js';

export interface LinkedConnection extends Connection {
  readonly session: Session;
  onSocketClosed(): void;
}

export interface Transport extends Link {
  attach(connection: LinkedConnection): void;
}

export type Side = 'client' | 'server';

const Constructor = Connection as unknown as new (transport: Transport, setup: object) => LinkedConnection;

export function createConnection(
  side: Side,
  transport: Transport,
  limits: Partial<Limits>,
  authenticate?: Authenticate,
): LinkedConnection {
  return new Constructor(transport, {
    limits: { ...DEFAULT_LIMITS, ...limits },
    interceptors: [],
    credentials: Buffer.alloc(0),
    owner: side === 'client' ? null : { authenticate, onOpen() {}, onEnd() {} },
  });
}
