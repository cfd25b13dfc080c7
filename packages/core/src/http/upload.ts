import { Readable } from 'node:stream';
import { misuse } from '../errors.js';
import { type CallInfo, type Data, Draft, FileTransfer, type Request, type Sender } from '../index.js';
import { type AbortWatcher, unwatchAbort, watchAbort } from '../support/abort-watch.js';
import { BodyReader } from './body-reader.js';
import { declaredSize, type HttpRequest } from './client.js';
import { busy, tooLarge } from './http-error.js';
import type { Settings } from './options.js';
import { takeParsed, wasRead } from './parsed-body.js';
import type { RequestBody } from './request-body.js';
import type { Room } from './room.js';

/** A binary body. It is sent as it arrives: as the payload if its size is known, else as the message's stream. */
export class Upload implements RequestBody, AbortWatcher {
  private bytes: Buffer | Readable = Buffer.alloc(0);
  private sent: Request | null = null;
  private reader: BodyReader | null = null;

  constructor(
    private readonly request: HttpRequest,
    private readonly settings: Settings,
    private readonly uploads: Room,
    /** Aborts when the client is gone. */
    private readonly signal: AbortSignal,
  ) {}

  arrive(): void {
    const { request } = this;
    const { maxUploadSize } = this.settings;
    const declared = declaredSize(request);
    if ((declared ?? 0) > maxUploadSize) throw tooLarge(maxUploadSize);
    if (wasRead(request)) this.bytes = takeParsed(request, 'bytes', maxUploadSize) as Buffer;
    else if (declared !== 0) this.open();
  }

  takeInput(): Buffer | Readable {
    return this.bytes;
  }

  send(upstream: Sender, given: CallInfo): Request {
    // The codec is for the reply alone.
    const call = { ...given, options: { ...given.options, codec: undefined } };
    const { action, input, options } = call;
    if (!(input instanceof Readable)) return upstream.send(Draft.for(action).data(input as Data)(), options);
    // The bytes that have left are gone, so a repeated call gets the answer to the first.
    this.sent ??= this.stream(upstream, call, input);
    return this.sent;
  }

  /** An upload that was sent goes on, since a handler that has answered may still be reading. */
  release(): void {
    if (this.sent === null) this.close();
  }

  onAbort(reason: unknown): void {
    (this.bytes as Readable).destroy(reason as Error);
  }

  private open(): void {
    const { maxUploadSize, maxUploads, stallTimeout } = this.settings;
    const body = new Readable({ read: () => reader.resume() });
    const reader: BodyReader = new BodyReader(this.request, stallTimeout, {
      write: (chunk, size) => {
        if (size > maxUploadSize) throw tooLarge(maxUploadSize);
        return body.push(chunk);
      },
      end: () => body.push(null),
      fail: (error) => body.destroy(error),
    });
    this.bytes = body;
    this.reader = reader;
    watchAbort(this.signal, this);
    body.on('error', () => this.close());
    if (!this.uploads.resize(reader.claim, 1)) throw busy(`maxUploads, ${maxUploads}`);
    reader.resume();
  }

  private stream(upstream: Sender, { action, options }: CallInfo, source: Readable): Request {
    const body = this.bytes;
    if (body instanceof Readable && body.errored !== null) throw body.errored;
    if (!source.readable || (source === body && source.readableDidRead))
      throw misuse('An interceptor has read the upload, so it must pass on the bytes or a new stream in its place');
    const size = source === body ? declaredSize(this.request) : undefined;
    const draft = Draft.for(action);
    const message = size === undefined ? draft.stream()() : draft.data(FileTransfer.stream(source, size, 'body'))();
    const request: Request = upstream.send(message, options);
    // An interceptor may have put a stream of its own in the body's place.
    for (const each of [source, body]) if (each instanceof Readable) each.on('error', (error) => request.cancel(error));
    const stop = (): void => {
      source.destroy();
      this.close();
    };
    if (request.stream === null) request.sent().then(stop, stop);
    else source.pipe(request.stream).once('close', stop);
    return request;
  }

  private close(): void {
    const { reader } = this;
    if (reader === null) return;
    (this.bytes as Readable).destroy();
    reader.stop();
    unwatchAbort(this.signal, this);
    this.uploads.release(reader.claim);
  }
}
