import { type Duplex, finished, type Readable } from 'node:stream';
import { SocketyError } from '../index.js';
import { timerDelay } from '../support/timer.js';
import { chunkField, failSink, type Packet, sinkOf, streamKey, type Transit } from './transit.js';

/** One stream on its way in. */
interface Inflow {
  readonly first: Packet;
  readonly source: Readable;
  sink: Duplex | undefined;
  seq: number;
  ended: boolean;
  last: Packet | null;
}

/** @internal Turns the streams that `OutgoingStreams` sends back into packets, as fast as the program reads. */
export class IncomingStreams {
  private readonly open = new Map<string, Inflow>();

  constructor(
    private readonly transit: Transit,
    private readonly handle: (packet: Packet) => void,
    private readonly unreadTimeout: number,
  ) {}

  begin(first: Packet, source: Readable): void {
    const inflow: Inflow = { first, source, sink: undefined, seq: 0, ended: false, last: null };
    this.open.set(streamKey(first), inflow);
    this.handle(first);
    this.findSink(inflow);
    source.on('data', (chunk: Buffer) => this.onChunk(inflow, chunk));
    finished(source, (error) => {
      if (error) failSink(inflow.sink, error);
      inflow.ended = true;
      this.finish(inflow);
    });
  }

  /** Takes the last packet of a stream, to hand it on after the bytes. False if it is of another kind of stream. */
  end(last: Packet): boolean {
    const inflow = this.open.get(streamKey(last));
    if (inflow === undefined) return false;
    inflow.last = last;
    // What is left is little, and taking it now lets its sender stop.
    inflow.source.resume();
    this.finish(inflow);
    return true;
  }

  /** Resolves once the streams that a node has sent to their end have arrived, or failed. */
  async finishFrom(nodeID: string): Promise<void> {
    const sent = [...this.open.values()].filter(({ last }) => last?.payload.sender === nodeID);
    await Promise.all(sent.map(({ source }) => new Promise((resolve) => finished(source, resolve))));
  }

  dropFrom(nodeID: string): void {
    for (const [key, { first, source }] of this.open) {
      if (first.payload.sender !== nodeID) continue;
      this.open.delete(key);
      source.destroy();
    }
  }

  private onChunk(inflow: Inflow, chunk: Buffer): void {
    const { type, payload } = inflow.first;
    this.handle({ type, payload: { ...payload, meta: {}, seq: ++inflow.seq, [chunkField(type)]: chunk } });
    if (inflow.sink === undefined) this.findSink(inflow);
    // Node asks for a drain after any large chunk, even one that was taken at once.
    if (inflow.last === null && inflow.sink?.writableNeedDrain && inflow.sink.writableLength > 0) inflow.source.pause();
  }

  /** It is there at once, unless a middleware of Moleculer's delays the packets. */
  private findSink(inflow: Inflow): void {
    const { source, first } = inflow;
    const sink = sinkOf(this.transit, first);
    if (sink === undefined) return;
    inflow.sink = sink;
    sink.on('drain', () => source.resume()).on('close', () => source.destroy());
    // An action that ignores its stream, or fails before it, would otherwise hold a channel for ever.
    const watch = setInterval(() => this.dropIfUnread(source, sink), timerDelay(this.unreadTimeout)).unref();
    source.on('close', () => clearInterval(watch));
  }

  private dropIfUnread(source: Readable, sink: Duplex): void {
    if (!source.isPaused() || sink.listenerCount('data') + sink.listenerCount('readable') > 0) return;
    const message = `Nothing read this stream within unreadTimeout, ${this.unreadTimeout} ms`;
    failSink(sink, new SocketyError('DISCARDED', message));
  }

  private finish({ seq, ended, last }: Inflow): void {
    if (ended && last !== null && this.open.delete(streamKey(last)))
      this.handle({ type: last.type, payload: { ...last.payload, seq: seq + 1 } });
  }
}
