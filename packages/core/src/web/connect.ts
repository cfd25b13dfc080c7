import { Connection } from '../connection/connection.js';
import { CLIENT_OPTIONS, type ClientOptions, clientSetup, type Setup } from '../connection/setup.js';
import { checkOptionNames } from '../option-names.js';
import { parseWebSocketUrl, type WebSocketAddress } from '../pool/address.js';
import { WebSocketLink } from './websocket-link.js';

/** A browser chooses the headers and certificates by itself. */
export type WebSocketOptions = ClientOptions;

/** @internal A path alone is on the page's own host. Text such as `host:port` is not taken for one. */
export function parseUrl(url: string | URL): WebSocketAddress {
  return parseWebSocketUrl(url, typeof url === 'string' && /^\.*\//.test(url) ? globalThis.location?.href : undefined);
}

/** @internal */
export function dialWebSocket(address: WebSocketAddress, setup: Setup): Connection {
  return new Connection(new WebSocketLink(address), setup);
}

/**
 * Connects to a `ws://` or `wss://` URL, or to a path on the page's own host.
 * It returns a `Connection` at once, and what is sent before it is ready queues.
 */
export function connectWebSocket(url: string | URL, options: WebSocketOptions = {}): Connection {
  return dialWebSocket(parseUrl(url), clientSetup(checkOptionNames(options, CLIENT_OPTIONS, 'connectWebSocket')));
}
