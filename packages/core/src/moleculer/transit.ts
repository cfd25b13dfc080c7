// What the transporter uses of Moleculer's insides, which its own types leave out. 0.14 and 0.15 agree on these.
import { type Duplex, Readable } from 'node:stream';

const REQUEST = 'REQ';
/** @internal */
export const RESPONSE = 'RES';
/** @internal */
export const DISCONNECT = 'DISCONNECT';

/** @internal */
export interface Payload {
  id: string;
  sender: string;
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

/** @internal */
export interface Transit {
  readonly pendingRequests: ReadonlyMap<string, { readonly nodeID: string }>;
  readonly pendingReqStreams: ReadonlyMap<string, { readonly sender: string; readonly stream: Duplex }>;
  readonly pendingResStreams: ReadonlyMap<string, Duplex>;
  /** What follows the id differs between versions. */
  sendResponse(nodeID: string, id: string, ...rest: unknown[]): Promise<unknown>;
  readonly discoverer: {
    discoverNode(nodeID: string): unknown;
    remoteNodeDisconnected(nodeID: string, isUnexpected: boolean): void;
  };
}

/** @internal Names the stream that a packet belongs to. */
export function streamKey({ type, payload }: Packet): string {
  return `${type} ${payload.id}`;
}

/** @internal */
export function opensByteStream({ payload }: Packet): boolean {
  return payload.seq === 0 && !payload.meta?.$streamObjectMode && !payload.headers?.$streamObjectMode;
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
export function sinkOf(transit: Transit, { type, payload }: Packet): Duplex | undefined {
  return type === REQUEST
    ? transit.pendingReqStreams.get(payload.id)?.stream
    : transit.pendingResStreams.get(payload.id);
}

/** @internal Unlike a bare `destroy`, it does not end the process if the program has no error listener. */
export function failSink(sink: Duplex | undefined, error: Error): void {
  sink?.on('error', () => {}).destroy(error);
}

/** @internal Moleculer 0.14 would leave a lost node's responses hanging, and could throw for its requests. */
export function failStreamsFrom(transit: Transit, nodeID: string): void {
  const error = new Error(`The stream was cut short: node ${JSON.stringify(nodeID)} disconnected`);
  for (const { sender, stream } of transit.pendingReqStreams.values()) if (sender === nodeID) failSink(stream, error);
  for (const [id, sink] of transit.pendingResStreams)
    if (transit.pendingRequests.get(id)?.nodeID === nodeID) failSink(sink, error);
}

/** @internal Moleculer shows a transporter only chunks. This lists each response's source until its first packet has left. */
export function watchResponseStreams(transit: Transit, sources: Map<string, WeakRef<Readable>>): void {
  const send = transit.sendResponse.bind(transit);
  transit.sendResponse = (nodeID, id, ...rest) => {
    const result = rest.at(-2);
    if (!(result instanceof Readable)) return send(nodeID, id, ...rest);
    sources.set(id, new WeakRef(result));
    return send(nodeID, id, ...rest).finally(() => sources.delete(id));
  };
}
