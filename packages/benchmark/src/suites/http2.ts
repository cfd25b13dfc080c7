import { once } from 'node:events';
import http2, { type ClientHttp2Session, type ClientHttp2Stream } from 'node:http2';
import { pack, unpack } from 'msgpackr';
import { defineDriver, type Source } from '../driver.js';
import { ignore, listen, origin } from '../network.js';
import { knownRecords } from '../page.js';
import { answersWithin, compute, countBytes, eachFile, freshBytes, hold, MiB, transfer } from '../workload.js';
import { readBody, routes } from './http-routes.js';

const WINDOW = 16 * MiB;
export const HTTP2_OPTIONS = {
  maxSessionMemory: 4096,
  maxOutstandingPings: 65_536,
  peerMaxConcurrentStreams: 65_536,
  settings: { initialWindowSize: WINDOW, maxFrameSize: MiB },
};
const NO_DATE = { sendDate: false } as http2.ServerStreamResponseOptions;

function answer(stream: http2.ServerHttp2Stream, headers: http2.IncomingHttpHeaders): void {
  const path = headers[':path'] ?? '';
  const reply = (body: Buffer | string): void => {
    if (stream.destroyed) return;
    stream.respond({ ':status': 200 }, NO_DATE);
    stream.end(body);
  };
  stream.on('error', ignore);
  if (path === '/code') stream.respond({ ':status': 204 }, NO_DATE);
  else if (path === '/stall') stream.pause();
  else if (path === '/compute') reply(String(compute()));
  else if (path === '/hold') readBody(stream, (body) => hold(body).then((size) => reply(String(size))));
  else if (path === '/download') readBody(stream, (size) => reply(freshBytes(Number(size))));
  else if (path === '/stream') countBytes(stream).then((size) => reply(String(size)), ignore);
  else readBody(stream, (body) => reply(routes[path](body)));
}

export function bodyOf(request: ClientHttp2Stream): Promise<Buffer> {
  return new Promise((resolve, reject) => readBody(request.on('error', reject), resolve));
}

function post(session: ClientHttp2Session, path: string, body: Buffer | string): Promise<Buffer> {
  return bodyOf(session.request({ ':path': path, ':method': 'POST' }).end(body));
}

function postStream(session: ClientHttp2Session, path: string, source: Source): Promise<number> {
  const request = session.request({ ':path': path, ':method': 'POST' });
  return transfer(source, request, bodyOf(request).then(Number));
}

export const driver = defineDriver<ClientHttp2Session>({
  serve({ address, tls }) {
    const options = { ...HTTP2_OPTIONS, ...tls };
    const server = tls ? http2.createSecureServer(options) : http2.createServer(options);
    server.on('session', (session: http2.ServerHttp2Session) => session.setLocalWindowSize(WINDOW));
    return listen(server.on('stream', answer), address);
  },
  async connect(endpoint) {
    const session = http2.connect(origin('http', endpoint), { ...HTTP2_OPTIONS, ...endpoint.tls });
    await once(session, 'connect');
    session.setLocalWindowSize(WINDOW);
    return session.on('error', ignore);
  },
  operations: {
    heartbeat: (session) =>
      new Promise((resolve, reject) => session.ping((error, duration) => (error ? reject(error) : resolve(duration)))),
    code: (session) =>
      new Promise((resolve, reject) => {
        const request = session.request({ ':path': '/code' }).on('error', reject);
        request.on('response', (headers) => resolve(headers[':status'] === 204 ? 0 : headers[':status'])).resume();
      }),
    response: (session) => bodyOf(session.request({ ':path': '/response' })).then((body) => body.length),
    msgpack: (session, order) => post(session, '/msgpack', pack(order)).then((body) => unpack(body)),
    json: (session, order) => post(session, '/json', JSON.stringify(order)).then((body) => JSON.parse(body.toString())),
    page: (session, size) => post(session, '/page', String(size)).then((body) => knownRecords.unpack(body)),
    echo: (session, data) => post(session, '/echo', data),
    upload: (session, data) => post(session, '/upload', data).then(Number),
    stream: (session, source) => postStream(session, '/stream', source),
    files: eachFile((session, file) => postStream(session, '/stream', file)),
    stall: (session, source) => postStream(session, '/stall', source),
    // Node ends a session that cancels a thousand streams in quick succession, so a caller only stops waiting.
    compute: (session, timeout) => answersWithin(timeout, bodyOf(session.request({ ':path': '/compute' }))),
    hold: (session, data) => post(session, '/hold', data).then(Number),
    download: (session, size) => post(session, '/download', String(size)),
    close: (session) => new Promise<void>((resolve) => session.close(resolve)),
  },
});
