import { isPageOf } from '../page.js';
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

function rows(size: number, concurrency: number): Scenario {
  return {
    name: `rows-${size}`,
    about: `A call answered by a page of ${size} rows`,
    concurrency,
    figure: callRate,
    ...repeat('page', () => ({ inputs: [size], call: (client) => client.page(size), check: isPageOf })),
  };
}

const orderCall = { ...small, ...orderCalls('msgpack', orders) };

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
  { ...orderCall, name: 'msgpack', about: 'A MessagePack call', headline: true },
  { ...orderCall, name: 'msgpack-16', about: 'A MessagePack call, with few in flight', concurrency: 16 },
  {
    ...orderCall,
    name: 'msgpack-spread',
    about: 'A MessagePack call, alone on its connection',
    fixed: { connections: 100, concurrency: 100 },
    // A broker has one connection to each of its peers.
    except: /^moleculer/,
  },
  {
    ...orderCall,
    name: 'first-second',
    about: 'MessagePack calls in the first second of both processes',
    fixed: { warming: 0, time: 1000 },
  },
  rows(5, 64),
  { ...rows(50, 16), headline: true },
  {
    ...rows(50, 256),
    name: 'rows-50-1gbit',
    about: 'A page of 50 rows, through a proxy that carries 1 Gb/s',
    line: { bitsPerSecond: 1e9 },
    // Its server connects back to the client, past the proxy.
    except: /^moleculer/,
  },
  {
    ...small,
    name: 'mixed-shapes',
    about: `A MessagePack call with ${ORDERS} shapes of payload`,
    reference: 'msgpack',
    ...orderCalls('msgpack', mixedOrders),
  },
  { ...small, name: 'json', about: 'A JSON call', ...orderCalls('json', orders) },
  { ...orderCall, name: 'serial', about: 'One MessagePack call at a time', concurrency: 1, headline: true },
];
