// What the transporter uses of Moleculer's insides, which its own types leave out. 0.14 and 0.15 agree on these.
import type { Duplex, Readable } from 'node:stream';

/** @internal */
export const REQUEST = 'REQ';
/** @internal */
export const RESPONSE = 'RES';
/** @internal */
export const DISCONNECT = 'DISCONNECT';

/** @internal */
export interface Payload {
  id: string;
  sender: string;
  action?: string;
  /** Numbers the packets of a stream: 0 opens it, chunks follow, and the last has `stream: false`. */
  seq?: number;
  stream?: boolean;
  success?: boolean;
  params?: unknown;
  data?: unknown;
  /** 0.14 marks a stream of objects in `meta`, and 0.15 in `headers`. */
  meta?: { $streamObjectMode?: boolean };
  headers?: { $streamObjectMode?: boolean };
}

/** @internal */
export interface Packet {
  readonly type: string;
  readonly target?: string | null;
  readonly payload: Payload;
}

interface PendingRequest {
  readonly nodeID: string;
  /** 0.14 takes a stream as the parameters, and 0.15 as an option. */
  readonly ctx: { readonly params: unknown; readonly options: { readonly stream?: unknown } };
}

/** @internal */
export interface Transit {
  /** The broker's promises, to which Moleculer has added methods. */
  readonly Promise: PromiseConstructor;
  readonly errorRegenerator: { extractPlainError(error: unknown, payload: Payload): unknown };
  readonly pendingRequests: ReadonlyMap<string, PendingRequest>;
  readonly pendingReqStreams: ReadonlyMap<string, { readonly sender: string; readonly stream: Duplex }>;
  readonly pendingResStreams: ReadonlyMap<string, Duplex>;
  /** What follows the id differs between versions. */
  sendResponse(nodeID: string, id: string, ...rest: unknown[]): Promise<unknown>;
  request(ctx: PendingRequest['ctx']): Promise<unknown>;
  readonly discoverer: {
    discoverNode(nodeID: string): unknown;
    remoteNodeDisconnected(nodeID: string, isUnexpected: boolean): void;
  };
}

/** @internal Names the stream that a packet belongs to. */
export function streamKey({ type, payload }: Packet): string {
  return `${type} ${payload.id}`;
}

/** @internal Under ProtoBuf, a packet that is of no stream has `seq: 0` too. */
export function opensStream({ payload }: Packet): boolean {
  return payload.seq === 0 && payload.stream === true;
}

/** @internal */
export function hasObjects({ payload }: Packet): boolean {
  return Boolean(payload.meta?.$streamObjectMode || payload.headers?.$streamObjectMode);
}

/** @internal */
export function closesStream({ payload }: Packet): boolean {
  return payload.stream === false && Boolean(payload.seq);
}

/** @internal The field of a stream's packet that holds its chunk. */
export function chunkField(type: string): 'params' | 'data' {
  return type === REQUEST ? 'params' : 'data';
}

/** @internal The stream through which Moleculer hands the chunks of a request or response to the program. */
export function sinkOf(transit: Transit, type: string, id: string): Duplex | undefined {
  return type === REQUEST ? transit.pendingReqStreams.get(id)?.stream : transit.pendingResStreams.get(id);
}

/** @internal Unlike a bare `destroy`, it does not end the process if the program has no error listener. */
export function failSink(sink: Duplex | undefined, error: Error): void {
  sink?.on('error', () => {}).destroy(error);
}

/** @internal The sinks that a node feeds, or that any does. */
export function sinksFrom(transit: Transit, nodeID?: string): Duplex[] {
  const isFrom = (sender: string | undefined): boolean => nodeID === undefined || sender === nodeID;
  const requests = [...transit.pendingReqStreams.values()].filter(({ sender }) => isFrom(sender));
  const responses = [...transit.pendingResStreams].filter(([id]) => isFrom(transit.pendingRequests.get(id)?.nodeID));
  return [...requests.map(({ stream }) => stream), ...responses.map(([, sink]) => sink)];
}

/** @internal The packet that ends a stream in Moleculer's place. With an error, it fails the stream. */
export function lastPacketOf(transit: Transit, { type, target, payload }: Packet, seq: number, error?: Error): Packet {
  const last = { ...payload, meta: {}, headers: {}, seq, stream: false, [chunkField(type)]: null };
  if (error === undefined) return { type, target, payload: last };
  const plain = transit.errorRegenerator.extractPlainError(error, last);
  const failure =
    type === REQUEST
      ? { meta: { $streamError: plain }, headers: { $streamError: plain } }
      : { success: false, error: plain };
  return { type, target, payload: { ...last, ...failure } as Payload };
}

/** @internal Moleculer takes a stream of any library for one. */
export function isStream(value: unknown): value is Readable {
  const stream = value as Partial<Readable> | null | undefined;
  return typeof stream?.on === 'function' && typeof stream.pipe === 'function';
}

/** @internal */
export function sourceOfRequest(ctx: PendingRequest['ctx'] | undefined): Readable | undefined {
  return [ctx?.options.stream, ctx?.params].find(isStream);
}
