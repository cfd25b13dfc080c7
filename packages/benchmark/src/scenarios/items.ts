import { createOrder } from '../workload.js';
import { itemRate, repeat, type Scenario } from './scenario.js';

const ITEMS = 2000;

function items(name: string, about: string, operation: 'serverItems' | 'clientItems' | 'twoWayItems'): Scenario {
  return {
    name,
    about,
    concurrency: 4,
    figure: itemRate(ITEMS, 'items/s'),
    ...repeat(operation, () => ({
      inputs: [createOrder(1)],
      call: (client, order) => client[operation](order, ITEMS),
      check: (count) => count === ITEMS,
    })),
  };
}

export const itemScenarios: Scenario[] = [
  items('items-server', 'MessagePack items streamed by the server', 'serverItems'),
  items('items-client', 'MessagePack items streamed by the client', 'clientItems'),
  items('items-two-way', 'MessagePack items streamed both ways', 'twoWayItems'),
];
