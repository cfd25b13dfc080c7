import { timerDelay } from '../support/timer.js';
import { type HttpRequest, wasReset } from './client.js';
import { badRequest, HttpError } from './http-error.js';
import { Claim } from './room.js';

/** It hears of the end or of a failure once, and of nothing after that. */
export interface BodySink {
  /** `size` is that of the body so far. Returns false to take no more until `resume()`, and throws to refuse it. */
  write(chunk: Buffer, size: number): boolean;
  end(): void;
  fail(error: HttpError): void;
}

/** Reads a request's body for as long as its client keeps sending. */
export class BodyReader {
  readonly claim: Claim = new Claim(() => this.giveUp('The body came too slowly while the gateway was full'));
  private size = 0;
  private stall: NodeJS.Timeout | undefined = undefined;
  private stopped = false;

  constructor(
    private readonly request: HttpRequest,
    private readonly stallTimeout: number,
    private readonly sink: BodySink,
  ) {
    request.on('data', this.onData).on('end', this.onEnd).on('close', this.onCut);
    if (request.destroyed) process.nextTick(this.onCut);
  }

  resume(): void {
    if (this.stopped) return;
    this.claim.wait();
    this.stall = this.stall?.refresh() ?? setTimeout(this.onStall, timerDelay(this.stallTimeout));
    this.request.resume();
  }

  /** The rest flows by unread, so that the connection can take another request. */
  stop(): void {
    this.stopped = true;
    this.endTurn();
    this.request.off('data', this.onData).resume();
  }

  private endTurn(): void {
    clearTimeout(this.stall);
    this.stall = undefined;
    this.claim.advance(0);
  }

  private readonly onData = (chunk: Buffer): void => {
    this.size += chunk.length;
    this.claim.advance(chunk.length);
    try {
      if (this.sink.write(chunk, this.size)) this.resume();
      else if (!this.stopped) {
        this.endTurn();
        this.request.pause();
      }
    } catch (error) {
      this.fail(error as HttpError);
    }
  };

  private readonly onEnd = (): void => {
    if (wasReset(this.request)) this.onCut();
    if (this.stopped) return;
    this.stopped = true;
    this.endTurn();
    this.sink.end();
  };

  private readonly onCut = (): void => {
    if (!this.stopped) this.fail(badRequest('The body was cut short'));
  };

  private readonly onStall = (): void => this.giveUp(`The body stalled for ${this.stallTimeout} ms`);

  private giveUp(message: string): void {
    const headers = this.request.httpVersionMajor === 1 ? { connection: 'close' } : undefined;
    this.fail(new HttpError(408, 'TIMEOUT', message, { headers }));
  }

  private fail(error: HttpError): void {
    if (this.stopped) return;
    this.stop();
    this.sink.fail(error);
  }
}
