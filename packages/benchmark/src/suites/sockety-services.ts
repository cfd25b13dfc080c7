// The plain suite's MessagePack call as a service would make it, and streams of items.
import { type Client, type Connection, createClient, defineService, MessageHandler, Method } from 'sockety';
import { type Driver, defineDriver, type OperationsOn } from '../driver.js';
import { checkout, isReceiptFor, type Order, type Receipt } from '../workload.js';
import { dial, serve } from './sockety.js';

const Shop = defineService('shop', {
  checkout: Method.unary<Order, Receipt>(),
  serverItems: Method.serverStream<{ order: Order; count: number }, Receipt>(),
  clientItems: Method.clientStream<Order, number>(),
  twoWayItems: Method.duplex<Order, Receipt>(),
});

function* times<Item>(count: number, next: () => Item): Generator<Item> {
  for (let made = 0; made < count; made++) yield next();
}

async function countItems<Item>(items: AsyncIterable<Item>, isRight: (item: Item) => boolean): Promise<number> {
  let count = 0;
  for await (const item of items) if (isRight(item)) count++;
  return count;
}

function countReceipts(receipts: AsyncIterable<Receipt>, order: Order): Promise<number> {
  return countItems(receipts, (receipt) => isReceiptFor(receipt, order));
}

export function addActions(handler: MessageHandler = new MessageHandler()): MessageHandler {
  return handler.rpc('msgpack', checkout).service(Shop, {
    checkout,
    serverItems: ({ order, count }) => times(count, () => checkout(order)),
    clientItems: (orders) => countItems(orders, (order) => checkout(order).ok),
    async *twoWayItems(orders) {
      for await (const order of orders) yield checkout(order);
    },
  });
}

const serveActions: Driver['serve'] = (listener) => serve(listener, () => addActions());

export const calls: OperationsOn<Connection> = {
  msgpack: (connection, order) => connection.call('msgpack', order),
};

export const called = defineDriver({ serve: serveActions, connect: dial, operations: calls });

export const typed = defineDriver<Client<typeof Shop>>({
  serve: serveActions,
  connect: async (endpoint) => createClient(Shop, await dial(endpoint)),
  operations: {
    msgpack: (shop, order) => shop.checkout(order),
    serverItems: (shop, order, count) => countReceipts(shop.serverItems({ order, count }), order),
    clientItems: (shop, order, count) => shop.clientItems(times(count, () => order)),
    twoWayItems: (shop, order, count) => countReceipts(shop.twoWayItems(times(count, () => order)), order),
  },
});
