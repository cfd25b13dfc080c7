import type { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Errors } from 'moleculer';
import type { Connection } from '../index.js';
import { type Carrier, Outflow } from './outflow.js';
import {
  closesStream,
  isStream,
  opensStream,
  type Packet,
  RESPONSE,
  sourceOfRequest,
  streamKey,
  type Transit,
} from './transit.js';

/** @internal The streams that this node is sending. Moleculer shows a transporter only chunks, so this finds their sources. */
export class OutgoingStreams {
  private readonly open = new Map<string, Outflow>();
  /** By id: what actions have returned, until its first packet is published. */
  private readonly results = new Map<string, Readable>();
  /** The sources of requests that have begun to be read. */
  private readonly spent = new WeakSet<Readable>();

  constructor(
    private readonly transit: Transit,
    private readonly carrier: Carrier,
  ) {
    this.watchResults();
    this.refuseRepeats();
  }

  /** Takes any packet of a stream. Moleculer holds back the next chunk until this resolves. */
  publish(packet: Packet): Promise<void> {
    if (opensStream(packet)) return this.begin(packet);
    const outflow = this.open.get(streamKey(packet));
    // A request's source stays its caller's, so what its reader gave up is dropped, and it runs to its end.
    if (outflow === undefined) return nextTurn();
    return closesStream(packet) ? outflow.end(packet) : outflow.write(packet);
  }

  /** Sends the first packet, serialized as `data`, with a stream of ours for the bare bytes. Null if it has failed. */
  openBare(connection: Connection, first: Packet, data: Buffer): Promise<void> | null {
    return this.open.get(streamKey(first))?.openBare(connection, data) ?? null;
  }

  /** Ends the streams toward a node that is gone, or toward all. */
  fail(error: Error, nodeID?: string): void {
    for (const outflow of this.open.values())
      if (nodeID === undefined || outflow.first.target === nodeID) outflow.drop(error);
  }

  private async begin(first: Packet): Promise<void> {
    const { transit, results } = this;
    const { id } = first.payload;
    const key = streamKey(first);
    const source = first.type === RESPONSE ? results.get(id) : sourceOfRequest(transit.pendingRequests.get(id)?.ctx);
    if (first.type === RESPONSE) results.delete(id);
    const outflow = new Outflow(transit, this.carrier, first, source, () => this.open.delete(key));
    this.open.set(key, outflow);
    await outflow.begin();
    if (source !== undefined) this.spent.add(source);
  }

  private watchResults(): void {
    const { transit, results } = this;
    const send = transit.sendResponse.bind(transit);
    transit.sendResponse = (nodeID, id, ...rest) => {
      const result = rest.at(-2);
      if (!isStream(result)) return send(nodeID, id, ...rest);
      // A retry has its call's id, so its chunks would mix with those of the answer that is under way.
      if (results.has(id) || this.open.has(`${RESPONSE} ${id}`)) return Promise.resolve(result.destroy?.());
      if (!result.readable) return send(nodeID, id, ...rest.slice(0, -2), null, result.errored ?? spentError());
      results.set(id, result);
      return send(nodeID, id, ...rest).finally(() => {
        // It was never published, as when this node is stopping.
        if (results.get(id) === result && results.delete(id)) result.destroy?.();
      });
    };
  }

  /** A retry would send what is left of the source as if it were the whole. */
  private refuseRepeats(): void {
    const { transit } = this;
    const request = transit.request.bind(transit);
    transit.request = (ctx) => {
      const source = sourceOfRequest(ctx);
      if (source === undefined || (source.readable && !this.spent.has(source))) return request(ctx);
      return transit.Promise.reject(source.errored ?? spentError());
    };
  }
}

function spentError(): Error {
  return new Errors.MoleculerError('The stream has been read, so it cannot be sent again', 500, 'STREAM_ALREADY_READ');
}
