import { misuse } from '../errors.js';
import { type Handler, isHandler, type SecureServerOptions, Server, type ServerOptions } from './server.js';
import { checkPems, refuseTls } from './slips.js';

function checkHandler(handler: unknown): Handler | undefined {
  if (handler === undefined || isHandler(handler)) return handler;
  throw misuse("A server takes a MessageHandler. For its connections, write server.on('connection', listener)");
}

/** A server on TCP or a Unix socket, with a `MessageHandler` that listens to every connection. */
export function createServer(handler: Handler): Server;
/** The options are ours and those of `net.createServer`. */
export function createServer(options?: ServerOptions, handler?: Handler): Server;
export function createServer(first: ServerOptions | Handler = {}, second?: Handler): Server {
  const [options, handler] = typeof first === 'function' ? [{}, first] : [first, second];
  refuseTls(options, 'createSecureServer()');
  return new Server(options, false, checkHandler(handler));
}

/** A server on TLS. The options are ours and those of `tls.createServer`. The handler listens to every connection. */
export function createSecureServer(options: SecureServerOptions, handler?: Handler): Server {
  const { cert, pfx, SNICallback, pskCallback } = options ?? {};
  if (!(cert ?? pfx ?? SNICallback ?? pskCallback)) throw misuse('createSecureServer() needs a key and a cert');
  checkPems(options);
  return new Server(options, true, checkHandler(handler));
}
