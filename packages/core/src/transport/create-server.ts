import { CONNECTION_OPTIONS } from '../connection/setup.js';
import { misuse } from '../errors.js';
import { checkServerTls, refuseTls, TCP_SERVER_OPTIONS, TLS_SERVER_OPTIONS } from '../node-options.js';
import { checkOptionNames } from '../option-names.js';
import { MessageHandler } from '../routing/message-handler.js';
import { type SecureServerOptions, Server, type ServerOptions } from './server.js';

const PLAIN_OPTIONS = [
  ...CONNECTION_OPTIONS,
  'authenticate',
  'maxConnectionAge',
  'maxHandshakes',
  'mode',
  ...TCP_SERVER_OPTIONS,
];
const SECURE_OPTIONS = [...PLAIN_OPTIONS, ...TLS_SERVER_OPTIONS];

/** The options and the handler, which may come alone. */
function sortArguments<Options extends object>(
  given: readonly unknown[],
  method: string,
): [Options, MessageHandler | undefined] {
  const [options = {}, handler, ...more] = typeof given[0] === 'function' ? [{}, ...given] : given;
  if (more.some((each) => each !== undefined))
    throw misuse(`The options come first: write ${method}(options, handler)`);
  if (handler !== undefined && !(handler instanceof MessageHandler))
    throw misuse("A server takes a MessageHandler. For its connections, write server.on('connection', listener)");
  if (typeof options !== 'object' || options === null)
    throw misuse(`${method}() takes options and a handler: the port goes to listen()`);
  if ((options as { credentials?: unknown }).credentials !== undefined)
    throw misuse('credentials is an option of clients: a server checks them with authenticate');
  return [options as Options, handler];
}

/** A server on TCP or a Unix socket, with a `MessageHandler` that listens to every connection. */
export function createServer(handler: MessageHandler): Server;
/** The options are ours and those of `net.createServer`. */
export function createServer(options?: ServerOptions, handler?: MessageHandler): Server;
export function createServer(...given: unknown[]): Server {
  const [options, handler] = sortArguments<ServerOptions>(given, 'createServer');
  return new Server(
    checkOptionNames(refuseTls(options, 'createSecureServer()'), PLAIN_OPTIONS, 'createServer'),
    false,
    handler,
  );
}

/** A server on TLS. The options are ours and those of `tls.createServer`. The handler listens to every connection. */
export function createSecureServer(options: SecureServerOptions, handler?: MessageHandler): Server;
export function createSecureServer(...given: unknown[]): Server {
  const [options, handler] = sortArguments<SecureServerOptions>(given, 'createSecureServer');
  checkServerTls(checkOptionNames(options, SECURE_OPTIONS, 'createSecureServer'));
  return new Server(options, true, handler);
}
