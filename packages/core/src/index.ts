/// <reference types="node" preserve="true" />
/// <reference lib="esnext.disposable" preserve="true" />

export { type ErrorCode, RemoteError, SocketyError, type SocketyErrorOptions } from './errors.js';
export { DEFAULT_LIMITS, type Limits } from './limits.js';
export { type Codec, jsonCodec, msgpackCodec } from './message/codec.js';
export {
  Connection,
  type ConnectionEvents,
  type ConnectionOptions,
  type ConnectionStats,
} from './message/connection.js';
export { Draft, type DraftOf, ResponseDraft } from './message/draft.js';
export { FileTransfer } from './message/file-transfer.js';
export { Response } from './message/incoming.js';
export { IncomingFile, type SaveOptions } from './message/incoming-file.js';
export { Message, type Params, type ResponseParts } from './message/message.js';
export type { Data, Outgoing } from './message/outgoing.js';
export type { Authenticate, AuthenticationRequest, Peer } from './message/peer.js';
export { fastReplyError } from './message/reply-codes.js';
export type { Request, SendOptions } from './message/request.js';
export type { ErrorStep, Middleware, Step } from './message/router.js';
export { CallContext, type RpcHandler } from './message/rpc-handler.js';
export type { Sender } from './message/sender.js';
export type { MetadataOptions, Sending } from './message/sending.js';
export type { CallInfo, CallOptions, Interceptor } from './message/unary-call.js';
export { type Address, formatAddress, parseAddress } from './pool/address.js';
export type { PoolLimits, PoolOptions, PoolSendOptions } from './pool/options.js';
export { createPool, Pool, type PoolEvents, type PoolState } from './pool/pool.js';
export { FastReply, type Metadata, Uuid } from './protocol.js';
export { checkHealth, listActions } from './services/built-in.js';
export { type Client, createClient, type MethodCallOptions, type ServiceClientOptions } from './services/client.js';
export { type Contract, defineService, Method, type MethodKind, type MethodOptions } from './services/contract.js';
export type { Implementation } from './services/implementation.js';
export { type InvokeOptions, intercept, invoke, type Outcome, readOutcome } from './services/invoke.js';
export type { ItemSource } from './services/item-format.js';
export { MessageHandler, type RpcOptions } from './services/message-handler.js';
export type { InvalidInput, Schema } from './services/schema.js';
export {
  type ClientOptions,
  type ConnectOptions,
  connect,
  type SecureConnectOptions,
  secureConnect,
} from './transport/connect.js';
export { createSecureServer, createServer } from './transport/create-server.js';
export type { ListenOptions } from './transport/listen.js';
export {
  type SecureServerOptions,
  Server,
  type ServerEvents,
  type ServerOptions,
  type ServerStats,
} from './transport/server.js';
