// connect-es in its own protocol, with binary protobuf over HTTP/2 and no compression.
import { createServer } from 'node:http2';
import { createClient } from '@connectrpc/connect';
import { connectNodeAdapter, createConnectTransport } from '@connectrpc/connect-node';
import { defineDriver } from '../driver.js';
import { listen, origin } from '../network.js';
import { type Account, pageOf } from '../page.js';
import { checkout, type Order, type Receipt } from '../workload.js';
import { Shop } from './connect-schema.js';
import { HTTP2_OPTIONS } from './http2.js';

/** What generated code would say of the schema. */
interface ShopClient {
  checkout(order: Order): Promise<Receipt>;
  page(request: { size: number }): Promise<{ rows: Account[] }>;
}

const implementation = { checkout, page: ({ size }: { size: number }) => ({ rows: pageOf(size) }) };

export const driver = defineDriver<ShopClient>({
  serve({ address }) {
    const adapter = connectNodeAdapter({
      routes: (router) => router.service(Shop, implementation as never),
      acceptCompression: [],
    });
    return listen(createServer(HTTP2_OPTIONS, adapter), address);
  },
  async connect(endpoint) {
    const transport = createConnectTransport({
      baseUrl: origin('http', endpoint),
      httpVersion: '2',
      useBinaryFormat: true,
      acceptCompression: [],
      nodeOptions: HTTP2_OPTIONS,
    });
    return createClient(Shop, transport) as unknown as ShopClient;
  },
  operations: {
    msgpack: (shop, order) => shop.checkout(order),
    page: async (shop, size) => (await shop.page({ size })).rows,
  },
});
