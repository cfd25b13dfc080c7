import { PassThrough, type Readable } from 'node:stream';
import fastify, { type FastifyInstance } from 'fastify';
import { pack, unpack } from 'msgpackr';
import { Agent, fetch, type RequestInit, type Response } from 'undici';
import { defineDriver } from '../driver.js';
import { BACKLOG, boundAddress, origin } from '../network.js';
import { checkout, countBytes, eachFile, MiB, type Order, type Receipt, readFromDisk, transfer } from '../workload.js';
import { routes } from './http-routes.js';

const BYTES = 'application/octet-stream';
const STREAM = 'application/x-stream';

/** With a schema, Fastify compiles a serializer. */
const RECEIPT_SCHEMA = {
  type: 'object',
  properties: {
    id: { type: 'integer' },
    ok: { type: 'boolean' },
    total: { type: 'number' },
    customer: { type: 'string' },
  },
};

function addRoutes(app: FastifyInstance): void {
  app.addContentTypeParser(BYTES, { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
  app.addContentTypeParser(STREAM, (_request, body, done) => done(null, body));
  app.get('/code', (_request, reply) => void reply.code(204).send());
  app.get('/response', (_request, reply) => void reply.send(''));
  app.post<{ Body: Order }>('/json', { schema: { response: { 200: RECEIPT_SCHEMA } } }, ({ body }) => checkout(body));
  app.post<{ Body: Readable }>('/stream', ({ body }) => countBytes(body));
  for (const path of ['/msgpack', '/echo', '/upload']) {
    app.post<{ Body: Buffer }>(path, ({ body }) => routes[path](body));
  }
}

interface Client {
  origin: string;
  /** fetch clones every request unless it has no window and may not be redirected. */
  init: RequestInit;
}

function post(client: Client, path: string, type: string, body: RequestInit['body']): Promise<Response> {
  const headers = { 'content-type': type };
  return fetch(client.origin + path, { ...client.init, method: 'POST', duplex: 'half', headers, body });
}

const readBytes = async (response: Response): Promise<Buffer> => Buffer.from(await response.arrayBuffer());
const readNumber = async (response: Response): Promise<number> => Number(await response.text());

export const driver = defineDriver<Client>({
  async serve({ address, tls }) {
    const app = fastify({ https: tls ?? null, bodyLimit: 64 * MiB }) as unknown as FastifyInstance;
    addRoutes(app);
    await app.listen({ ...address, backlog: BACKLOG });
    return boundAddress(address, app.server.address());
  },
  connect: async (endpoint) => ({
    origin: origin('http', endpoint),
    init: { dispatcher: new Agent({ connect: { ...endpoint.tls } }), window: null, redirect: 'error' },
  }),
  operations: {
    code: ({ origin, init }) => fetch(`${origin}/code`, init).then(({ status }) => (status === 204 ? 0 : status)),
    response: async ({ origin, init }) => (await readBytes(await fetch(`${origin}/response`, init))).length,
    msgpack: async (client, order) => unpack(await post(client, '/msgpack', BYTES, pack(order)).then(readBytes)),
    json: async (client, order) =>
      (await post(client, '/json', 'application/json', JSON.stringify(order))).json() as Promise<Receipt>,
    echo: (client, data) => post(client, '/echo', BYTES, data).then(readBytes),
    upload: (client, data) => post(client, '/upload', BYTES, data).then(readNumber),
    stream(client, source) {
      const body = new PassThrough();
      return transfer(source, body, post(client, '/stream', STREAM, body).then(readNumber));
    },
    files: eachFile((client, { content, size }) =>
      post(client, '/stream', STREAM, typeof content === 'string' ? readFromDisk(content, size) : content).then(
        readNumber,
      ),
    ),
  },
});
