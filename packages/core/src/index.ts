/// <reference types="node" preserve="true" />
/// <reference lib="esnext.disposable" preserve="true" />

export * from './neutral.js';
export { FileTransfer } from './node/file-transfer.js';
export { IncomingFile, type SaveOptions } from './node/incoming-file.js';
export { type ConnectOptions, connect, type SecureConnectOptions, secureConnect } from './transport/connect.js';
export { createPool, type PoolOptions } from './transport/create-pool.js';
export { createSecureServer, createServer } from './transport/create-server.js';
export { connectInMemory } from './transport/in-memory.js';
export type { ListenOptions } from './transport/listen.js';
export {
  type SecureServerOptions,
  Server,
  type ServerEvents,
  type ServerOptions,
  type ServerStats,
} from './transport/server.js';
/** @internal */
export * as webSocketInternals from './transport/websocket-internals.js';
