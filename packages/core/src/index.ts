/// <reference types="node" preserve="true" />
/// <reference lib="esnext.disposable" preserve="true" />

export { FastReply, type Metadata, Uuid } from '@sockety/protocol-spec';
export { Connection, type ConnectionEvents, type ConnectionStats } from './connection/connection.js';
export { Draft, type DraftOf, ResponseDraft } from './connection/draft.js';
export { Response } from './connection/incoming.js';
export { Message, type Params, type ResponseParts } from './connection/message.js';
export type { Data, Outgoing } from './connection/outgoing.js';
export type { Progress } from './connection/outgoing-file.js';
export type { Authenticate, AuthenticationRequest, Identity, Peer, Register } from './connection/peer.js';
export { fastReplyError } from './connection/reply-codes.js';
export type { Request } from './connection/request.js';
export type { CallOptions, MetadataOptions, RespondOptions, SendOptions } from './connection/send-options.js';
export { type CallInfo, type Interceptor, intercept, type Sender } from './connection/sender.js';
export type { Sending } from './connection/sending.js';
export type { ClientOptions, ConnectionOptions } from './connection/setup.js';
export { type ErrorCode, RemoteError, SocketyError, type SocketyErrorOptions } from './errors.js';
export { DEFAULT_LIMITS, type Limits } from './limits.js';
export { FileTransfer } from './node/file-transfer.js';
export { IncomingFile, type SaveOptions } from './node/incoming-file.js';
export { type Address, formatAddress, parseAddress } from './pool/address.js';
export type { PoolLimits, PoolSendOptions } from './pool/options.js';
export { Pool, type PoolEvents, type PoolState } from './pool/pool.js';
export type { PoolAddresses } from './pool/roster.js';
export { MessageHandler, type RpcOptions } from './routing/message-handler.js';
export type { Middleware } from './routing/middleware.js';
export type { ErrorStep, Guard, Step } from './routing/router.js';
export { checkHealth, listActions } from './rpc/built-in.js';
export { type Client, createClient, type MethodCallOptions, type ServiceClientOptions } from './rpc/client.js';
export { type Contract, defineService } from './rpc/contract.js';
export { isMethodError, type MethodError } from './rpc/declared-errors.js';
export type { ReceivedFiles, SentFiles } from './rpc/file-parts.js';
export type { Implementation } from './rpc/implementation.js';
export { type InvokeOptions, invoke, type Outcome, readOutcome } from './rpc/invoke.js';
export type { ItemSource } from './rpc/item-format.js';
export { Method, type MethodKind, type MethodOptions } from './rpc/method.js';
export { CallContext, type RpcHandler } from './rpc/rpc-handler.js';
export { type InvalidInput, type Schema, unchecked } from './rpc/schema.js';
export type { Gap } from './topics/event-queue.js';
export { type SubscribeOptions, type Subscription, subscribe } from './topics/subscribe.js';
export { Topics } from './topics/topics.js';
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
export { type Codec, jsonCodec, msgpackCodec } from './values/codec.js';
export type { Unsendable } from './values/unsendable.js';
