import type { Server as HttpServer } from 'node:http';
import { Server as NetServer, type Socket } from 'node:net';
import type { TlsOptions } from 'node:tls';
import { WebSocketServer } from 'ws';
import { misuse, quote, show } from '../errors.js';
import { Server, SocketyError, webSocketInternals } from '../index.js';
import { checkOptionNames } from '../option-names.js';
import { parseCookies } from './cookies.js';
import { Origins } from './origins.js';
import { refuseUpgrade, Upgrades } from './upgrades.js';

export interface ServeWebSocketsOptions {
  /** Such as `/sockety`. Upgrades to other paths are left to the HTTP server's other listeners. By default, every path. */
  readonly path?: string | undefined;
  /** The origins, beside the server's own, whose pages may connect, such as `https://example.com`. `*` admits all. */
  readonly origins?: readonly string[] | undefined;
}

const { WebSocketLink } = webSocketInternals;

function checkServers(server: Server, httpServer: HttpServer): void {
  if (!(server instanceof Server)) throw misuse('serveWebSockets() takes a server, made by createServer(), first');
  if (!((httpServer as unknown) instanceof NetServer))
    throw misuse('serveWebSockets() takes a server of node:http or node:https second, such as what app.listen() gives');
  const { requestCert, rejectUnauthorized } = httpServer as TlsOptions;
  if (server.requiresCertificate && !(requestCert && rejectUnauthorized))
    throw misuse('This server requires client certificates, so its HTTPS server must too: give it requestCert and ca');
  server.checkHandler();
}

/** Gives the upgrades of an HTTP or HTTPS server to a Sockety server, until that closes. It need not listen itself. */
export function serveWebSockets(server: Server, httpServer: HttpServer, options: ServeWebSocketsOptions = {}): void {
  checkServers(server, httpServer);
  const { path, origins: listed = [] } = checkOptionNames(options, ['path', 'origins'], 'serveWebSockets');
  if (path !== undefined && (typeof path !== 'string' || !/^\/[^?#\s]*$/.test(path)))
    throw misuse(`The option path begins with a slash and has no query, such as "/sockety", not ${show(path)}`);
  const origins = new Origins(listed);
  const upgrader = new WebSocketServer({ ...WebSocketLink.settings, noServer: true, clientTracking: false });
  const upgrades = Upgrades.of(httpServer);

  upgrades.add(path, (request, socket, head) => {
    const origin = origins.refused(request);
    if (origin !== null) {
      refuseUpgrade(socket, 403, 'Pages from this origin may not connect');
      const why = `A page from ${quote(origin)} is refused: it is not the server's own origin, nor among origins`;
      server.onRefused(new SocketyError('UNAUTHORIZED', why));
    } else if (server.isClosing) refuseUpgrade(socket, 503, 'The server is closing');
    else {
      const { url, headers } = request;
      upgrader.handleUpgrade(request, socket, head, (webSocket) => {
        const upgrade = { url, headers, cookies: parseCookies(headers.cookie) };
        server.adopt(new WebSocketLink(socket as Socket, webSocket, upgrade));
      });
    }
  });
  server.once('close', () => upgrades.remove(path));
}
