import { type Duplex, finished, type Readable } from 'node:stream';
import { FastReply, type Message, SocketyError } from '../index.js';
import { timerDelay } from '../support/timer.js';
import { readQuestion } from './pacer.js';
import { chunkField, failSink, type Packet, RESPONSE, sinkOf, sinksFrom, streamKey, type Transit } from './transit.js';

/** One stream of bare bytes on its way in. */
interface Inflow {
  readonly first: Packet;
  readonly source: Readable;
  sink: Duplex | undefined;
  seq: number;
  ended: boolean;
  last: Packet | null;
}

/** Node asks for a drain after any large chunk, even one that was taken at once. */
function isHeldUp(sink: Duplex): boolean {
  return sink.writableNeedDrain && sink.writableLength > 0;
}

/** @internal Hands Moleculer the streams that `OutgoingStreams` sends, as fast as the program reads. */
export class IncomingStreams {
  private readonly open = new Map<string, Inflow>();
  private readonly watched = new WeakSet<Duplex>();

  constructor(
    private readonly transit: Transit,
    private readonly handle: (packet: Packet) => void,
    private readonly unreadTimeout: number,
  ) {}

  /** `source` has the bare bytes. Without it, the chunks follow as packets. */
  begin(first: Packet, source: Readable | undefined): void {
    const key = streamKey(first);
    if (source === undefined) {
      this.handle(first);
      this.findSink(first.type, first.payload.id);
    } else if (this.open.has(key) || this.isUnwanted(first.type, first.payload.id)) source.destroy();
    else this.read({ first, source, sink: undefined, seq: 0, ended: false, last: null });
  }

  /** Takes the last packet of a stream, to hand it on after the bytes. False if its chunks came as packets. */
  end(last: Packet): boolean {
    const inflow = this.open.get(streamKey(last));
    if (inflow === undefined) {
      this.findSink(last.type, last.payload.id);
      return false;
    }
    // Another node has answered a retry of the same call, and its stream was refused.
    if (last.payload.sender !== inflow.first.payload.sender) return true;
    inflow.last = last;
    // What is left is little, and taking it now lets its sender stop.
    inflow.source.resume();
    this.finish(inflow);
    return true;
  }

  /** Answers a `Pacer`. */
  pace(question: Message, data: Buffer): void {
    const [type, id] = readQuestion(data);
    const sink = this.findSink(type, id);
    const answer = (): void => {
      sink?.off('drain', answer).off('close', answer);
      void question.fastReply(sink?.destroyed || this.isUnwanted(type, id) ? FastReply.Reject : FastReply.Accept);
    };
    if (sink !== undefined && isHeldUp(sink)) sink.on('drain', answer).on('close', answer);
    else answer();
  }

  /** Resolves once the streams that a node has sent to their end have arrived, or failed. */
  async finishFrom(nodeID: string): Promise<void> {
    const sent = [...this.open.values()].filter(({ last }) => last?.payload.sender === nodeID);
    await Promise.all(sent.map(({ source }) => new Promise((resolve) => finished(source, resolve))));
  }

  /** Fails the streams from a node that is gone, or from all. Moleculer 0.14 would leave responses hanging. */
  fail(error: Error, nodeID?: string): void {
    for (const sink of sinksFrom(this.transit, nodeID)) failSink(sink, error);
    for (const [key, { first, source }] of this.open) {
      if (nodeID !== undefined && first.payload.sender !== nodeID) continue;
      this.open.delete(key);
      source.destroy();
    }
  }

  /** A response to a call that has already been answered, or given up. */
  private isUnwanted(type: string, id: string): boolean {
    return type === RESPONSE && !this.transit.pendingRequests.has(id);
  }

  private read(inflow: Inflow): void {
    const { first, source } = inflow;
    this.open.set(streamKey(first), inflow);
    this.handle(first);
    this.attach(inflow);
    source.on('data', (chunk: Buffer) => this.onChunk(inflow, chunk));
    finished(source, (error) => {
      if (error) failSink(inflow.sink, error);
      inflow.ended = true;
      this.finish(inflow);
    });
  }

  private onChunk(inflow: Inflow, chunk: Buffer): void {
    const { type, payload } = inflow.first;
    this.handle({ type, payload: { ...payload, meta: {}, seq: ++inflow.seq, [chunkField(type)]: chunk } });
    if (inflow.sink === undefined) this.attach(inflow);
    if (inflow.last === null && inflow.sink !== undefined && isHeldUp(inflow.sink)) inflow.source.pause();
  }

  private attach(inflow: Inflow): void {
    const { source, first } = inflow;
    inflow.sink = this.findSink(first.type, first.payload.id);
    inflow.sink?.on('drain', () => source.resume()).on('close', () => source.destroy());
  }

  /** It is there at once, unless a middleware of Moleculer's delays the packets. */
  private findSink(type: string, id: string): Duplex | undefined {
    const sink = sinkOf(this.transit, type, id);
    if (sink !== undefined && !this.watched.has(sink)) this.watch(sink);
    return sink;
  }

  private watch(sink: Duplex): void {
    this.watched.add(sink);
    // Moleculer only emits a source's error, and then ends the stream. A reader that came later would take it for whole.
    sink.on('error', (error) => sink.listenerCount('error') === 1 && sink.destroy(error));
    // An action that ignores its stream, or fails before it, would otherwise hold the sender for ever.
    const check = setInterval(() => {
      if (sink.writableEnded || sink.destroyed) clearInterval(check);
      else this.dropIfUnread(sink);
    }, timerDelay(this.unreadTimeout)).unref();
    sink.on('close', () => clearInterval(check));
  }

  private dropIfUnread(sink: Duplex): void {
    if (!isHeldUp(sink) || sink.listenerCount('data') + sink.listenerCount('readable') > 0) return;
    const message = `Nothing read this stream within unreadTimeout, ${this.unreadTimeout} ms`;
    failSink(sink, new SocketyError('DISCARDED', message));
  }

  private finish({ seq, ended, last }: Inflow): void {
    if (ended && last !== null && this.open.delete(streamKey(last)))
      this.handle({ type: last.type, payload: { ...last.payload, seq: seq + 1 } });
  }
}
