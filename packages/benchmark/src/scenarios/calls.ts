import { createOrder, isReceiptFor, type Order, sum } from '../workload.js';
import { callRate, closedLoop, codeCall, connectAll, NO_INPUT, repeat, type Scenario } from './scenario.js';

const ORDERS = 64;
const orders = Array.from({ length: ORDERS }, (_, id) => createOrder(id));

/** Each order has fields of its own, of several types, in about as many bytes as the plain order. */
const FIELD_VALUES = ['SKU-20394', ['gift', 'eu'], { floor: 3 }, 1234.5, true, null, [1, 2, 3], 'zażółć'];
const mixedOrders = orders.map(({ id }) =>
  createOrder(id, { [`a${id}`]: FIELD_VALUES[id % 8], [`b${id}`]: FIELD_VALUES[Math.floor(id / 8)] }),
);

function orderCalls(format: 'msgpack' | 'json', inputs: Order[]): Pick<Scenario, 'needs' | 'prepare'> {
  return repeat(format, () => ({ inputs, call: (client, order) => client[format](order), check: isReceiptFor }));
}

const small = { concurrency: 256, figure: callRate };

const pass: Scenario = {
  ...small,
  name: 'pass',
  about: 'No response, counted when the server has handled it',
  headline: true,
  needs: ['pass', 'passed'],
  async prepare(context) {
    const clients = await connectAll(context);
    let handledBefore = 0;
    return async (meter) => {
      let sent = 0;
      await closedLoop(meter, clients, context.concurrency, {
        inputs: NO_INPUT,
        call: (client) => client.pass(),
        check: () => ++sent > 0,
      });
      const handled = sum(await Promise.all(clients.map((client) => client.passed())));
      const lost = sent - (handled - handledBefore);
      if (lost > 0) meter.retract(lost, 'The server handled fewer messages than were sent');
      handledBefore = handled;
    };
  },
};

export const callScenarios: Scenario[] = [
  {
    name: 'heartbeat',
    about: "The protocol's own ping, there and back",
    concurrency: 32,
    figure: callRate,
    ...repeat('heartbeat', () => ({ inputs: NO_INPUT, call: (client) => client.heartbeat(), check: () => true })),
  },
  pass,
  { ...small, name: 'code', about: 'Short response: a status code', headline: true, ...repeat('code', () => codeCall) },
  {
    ...small,
    name: 'response',
    about: 'Regular response with no payload',
    ...repeat('response', () => ({
      inputs: NO_INPUT,
      call: (client) => client.response(),
      check: (size) => size === 0,
    })),
  },
  { ...small, name: 'msgpack', about: 'A MessagePack call', headline: true, ...orderCalls('msgpack', orders) },
  {
    ...small,
    name: 'mixed-shapes',
    about: `A MessagePack call with ${ORDERS} shapes of payload`,
    reference: 'msgpack',
    ...orderCalls('msgpack', mixedOrders),
  },
  { ...small, name: 'json', about: 'A JSON call', ...orderCalls('json', orders) },
  {
    name: 'serial',
    about: 'One MessagePack call at a time',
    concurrency: 1,
    figure: callRate,
    headline: true,
    ...orderCalls('msgpack', orders),
  },
];
