import { webSocketInternals } from '../index.js';
import type { connectWebSocket as Connect } from '../transport/connect-websocket.js';

export type { WebSocketOptions } from '../transport/connect-websocket.js';
export { type ServeWebSocketsOptions, serveWebSockets } from './serve.js';

/** Connects to a `ws://` or `wss://` URL. It returns a `Connection` at once, and what is sent before it is ready queues. */
export const connectWebSocket: typeof Connect = webSocketInternals.connectWebSocket;
