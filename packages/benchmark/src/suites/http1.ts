import http, { type RequestListener } from 'node:http';
import https from 'node:https';
import type { Address, Driver, Listener } from '../driver.js';
import { listen, tcpAddress } from '../network.js';
import { generate } from './autocannon.js';
import { readBody, routes } from './http-routes.js';

function serveWith(handle: RequestListener, { address, tls }: Listener): Promise<Address> {
  return listen(tls ? https.createServer(tls, handle) : http.createServer(handle), address);
}

const answer: RequestListener = (request, response) => {
  const route = routes[request.url ?? ''];
  response.sendDate = false;
  if (!route) response.writeHead(204).end();
  else if (request.method === 'GET') response.end();
  else readBody(request, (body) => response.end(route(body)));
};

export const driver: Driver = {
  supports: ['code', 'response', 'msgpack', 'json', 'echo', 'upload'],
  serve: (listener) => serveWith(answer, listener),
  generate,
};

export const proxied: Driver = {
  ...driver,
  front(listener, upstream) {
    const { host, port } = tcpAddress(upstream.address);
    const agent = new http.Agent({ keepAlive: true, maxFreeSockets: Number.POSITIVE_INFINITY });
    return serveWith((request, response) => {
      const { method, url: path, headers } = request;
      const forwarded = http.request({ host, port, agent, method, path, headers }, (reply) => {
        reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers));
      });
      request.pipe(forwarded).on('error', () => response.destroy());
    }, listener);
  },
};
