// The small calls of the plain suite, as a larger program would make them.
import { type Connection, Draft, FastReply, MessageHandler } from 'sockety';
import { type Driver, defineDriver, type OperationsOn } from '../driver.js';
import type { Order } from '../workload.js';
import { answerOrder, dial, readReceipt, serve } from './sockety.js';

const ACTIONS = 1000;
const MIDDLEWARE_STEPS = 3;
const TIMEOUT_MS = 5000;

interface Variant {
  /** Prefixes of the action names, used in turn. */
  services?: string[];
  middleware?: number;
  timeout?: number;
}

function variant({ services = ['orders'], middleware = 0, timeout }: Variant): Driver {
  const createHandler = (): MessageHandler => {
    const handler = new MessageHandler();
    for (let step = 0; step < middleware; step++) {
      handler.use(({ action }) => (action.startsWith('admin') ? FastReply.Unauthorized : undefined));
    }
    for (const service of services) {
      handler.action(`${service}.code`, () => FastReply.Accept).action(`${service}.msgpack`, answerOrder);
    }
    return handler;
  };

  const codes = services.map((service) => Draft.for(`${service}.code`)());
  const orders = services.map((service) => Draft.for(`${service}.msgpack`).msgpack<Order>());
  const options = timeout === undefined ? undefined : { timeout };
  let turn = 0;
  const next = (): number => {
    if (++turn === services.length) turn = 0;
    return turn;
  };
  const operations: OperationsOn<Connection> = {
    code: (connection) => connection.send(codes[next()], options).response(),
    msgpack: (connection, data) => connection.send(orders[next()]({ data }), options).response().then(readReceipt),
  };
  return defineDriver({ serve: (listener) => serve(listener, createHandler), connect: dial, operations });
}

export const manyActions = (): Driver => variant({ services: Array.from({ length: ACTIONS }, (_, n) => `s${n}`) });
export const withMiddleware = (): Driver => variant({ middleware: MIDDLEWARE_STEPS });
export const withTimeout = (): Driver => variant({ timeout: TIMEOUT_MS });
