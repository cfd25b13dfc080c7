import { once } from 'node:events';
import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { timerDelay } from '../support/timer.js';
import { type HttpRequest, reset } from './client.js';
import { Claim, type Room } from './room.js';

/** How long the head waits for the first chunk, so that a stream that fails at once gets its own status. */
const HEAD_DELAY = 250;
/** Middleware that wraps `write`, as Express's compression does, may never call back. */
const LAST_WORDS_TIMEOUT = 1000;
/** A Node client takes a reset that it finds together with data for a plain close. */
const RESET_DELAY = 100;
/** A chunk is written in pieces, since only a finished write shows that the client is reading. */
const PIECE_SIZE = 64 * 1024;
/** What is on its way from the upstream behind a chunk that waits. */
const BACKLOG_SIZE = 128 * 1024;

type Chunk = Buffer | string;

/** Writes a body as fast as the client reads it. What waits for the client counts against the gateway's memory. */
export class ReplyWriter {
  private readonly claim = new Claim(() => this.evict());
  private inChunk = false;

  constructor(
    private readonly request: HttpRequest,
    private readonly response: ServerResponse,
    private readonly memory: Room,
    /** Aborts when the client is gone. */
    private readonly signal: AbortSignal,
  ) {}

  /** With `heartbeatInterval`, an empty line is written whenever the chunks pause for that long. */
  async write(
    status: number,
    headers: OutgoingHttpHeaders,
    chunks: AsyncIterable<Chunk> | Iterable<Chunk>,
    heartbeatInterval?: number,
  ): Promise<void> {
    const { response } = this;
    const begin = (): void => {
      if (!response.headersSent) response.writeHead(status, headers);
    };
    const headTimer = setTimeout(() => {
      if (response.headersSent) return;
      begin();
      response.flushHeaders();
    }, HEAD_DELAY);
    const beat = (): void => {
      if (response.headersSent && !this.inChunk && response.writableLength === 0) response.write('\n');
    };
    const heartbeat = heartbeatInterval === undefined ? undefined : setInterval(beat, timerDelay(heartbeatInterval));
    // Node closes in good order when a client stops sending, which in HTTP/1.0 would end the body.
    const { httpVersion, socket } = this.request;
    const cut = (): void => reset(socket);
    if (httpVersion === '1.0') socket.prependListener('end', cut);
    try {
      for await (const chunk of chunks) {
        begin();
        if (chunk.length > PIECE_SIZE) await this.writeLarge(typeof chunk === 'string' ? Buffer.from(chunk) : chunk);
        else if (!response.write(chunk)) await this.drain(chunk.length, chunk.length);
        heartbeat?.refresh();
      }
      begin();
      response.end();
    } finally {
      if (httpVersion === '1.0') socket.off('end', cut);
      clearTimeout(headTimer);
      clearInterval(heartbeat);
    }
  }

  /** The status has left. Only a broken connection keeps the body from looking complete. */
  breakOff(lastWords: string): void {
    const destroy = (): void => this.destroy();
    this.response.write(lastWords, () => setTimeout(destroy, this.request.httpVersion === '1.0' ? RESET_DELAY : 0));
    setTimeout(destroy, LAST_WORDS_TIMEOUT).unref();
  }

  private async writeLarge(chunk: Buffer): Promise<void> {
    this.inChunk = true;
    for (let at = 0; at < chunk.length; at += PIECE_SIZE)
      if (!this.response.write(chunk.subarray(at, at + PIECE_SIZE))) await this.drain(PIECE_SIZE, chunk.length);
    this.inChunk = false;
  }

  private async drain(written: number, held: number): Promise<void> {
    const { claim, memory } = this;
    // The call has run, so its reply goes out even from an overfull room. New bodies are refused meanwhile.
    memory.resize(claim, held + BACKLOG_SIZE);
    claim.wait();
    try {
      await once(this.response, 'drain', { signal: this.signal });
    } finally {
      claim.advance(Math.max(written, this.response.writableHighWaterMark));
      memory.release(claim);
    }
  }

  /** The whole connection goes, since a pipelined response that waits its turn cannot be ended by itself. */
  private evict(): void {
    if (this.request.httpVersionMajor === 1) reset(this.request.socket);
    else this.destroy();
  }

  private destroy(): void {
    const { request, response } = this;
    // HTTP/1.0 takes a plain close for the end of the body, and HTTP/2 a reset that names no error.
    if (request.httpVersion === '1.0') reset(request.socket);
    else if (request.httpVersionMajor === 2) response.destroy(new Error('The reply was broken off'));
    else response.destroy();
  }
}
