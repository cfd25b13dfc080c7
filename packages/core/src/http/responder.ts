import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { FastReply, fastReplyError, type Response } from '../index.js';
import { type HttpRequest, hidesBreaks } from './client.js';
import { HttpError, refusal } from './http-error.js';
import { toJson } from './json.js';
import { ReplyWriter } from './reply-writer.js';
import { type Room, SMALL_SIZE } from './room.js';
import type { Answer } from './upstream-call.js';

/** The last two keep proxies and compression from holding items back. */
const ITEM_HEADERS = {
  'content-type': 'application/x-ndjson',
  'cache-control': 'no-transform',
  'x-accel-buffering': 'no',
};
/** In base64 it leaves room within the 4 KiB that proxies commonly allow a head. */
const MAX_PAYLOAD_IN_HEADER = 2048;

/** Details that are nested too deeply for JSON cost the client only those details. */
function errorJson({ code, message, details }: HttpError): string {
  try {
    return toJson({ error: { code, message, details } });
  } catch {
    return toJson({ error: { code, message } });
  }
}

async function* toLines(items: AsyncIterable<unknown>): AsyncGenerator<string> {
  for await (const item of items) yield `${toJson(item)}\n`;
}

/** The payload of a reply whose stream or file is the body. */
async function payloadHeader(reply: Response): Promise<OutgoingHttpHeaders> {
  if (reply.dataSize === 0) return {};
  if (reply.dataSize <= MAX_PAYLOAD_IN_HEADER)
    return { 'sockety-payload': (await reply.dataBuffer()).toString('base64') };
  const message = `Beside its file or stream, the reply has a payload of over ${MAX_PAYLOAD_IN_HEADER} bytes`;
  throw new HttpError(502, 'UNSUPPORTED', message);
}

/** Turns the answer to one call into an HTTP response. */
export class Responder {
  private lazyWriter: ReplyWriter | null = null;
  private sendsItems = false;

  constructor(
    private readonly request: HttpRequest,
    private readonly response: ServerResponse,
    private readonly memory: Room,
    private readonly heartbeatInterval: number,
    /** Aborts when the client is gone. */
    private readonly signal: AbortSignal,
  ) {}

  json(status: number, value: unknown): Promise<void> | void {
    const body = toJson(value);
    if (body.length <= SMALL_SIZE) return this.whole(status, body);
    const bytes = Buffer.from(body);
    return this.writer.write(status, { 'content-type': 'application/json', 'content-length': bytes.length }, [bytes]);
  }

  answer(answer: Answer, action: string): Promise<void> | void {
    switch (answer.kind) {
      case 'value':
        return answer.value === undefined ? this.noContent() : this.json(200, answer.value);
      case 'code':
        return this.code(answer.code, action);
      case 'items':
        this.sendsItems = true;
        return this.writer.write(200, ITEM_HEADERS, toLines(answer.items), this.heartbeatInterval);
      case 'parts':
        return this.bytes(answer.response);
    }
  }

  fail(error: HttpError): void {
    const { response } = this;
    const body = errorJson(error);
    if (response.writableEnded) return;
    if (response.headersSent) this.writer.breakOff(this.sendsItems ? `${body}\n` : '');
    else if (error.status !== 401 || response.hasHeader('www-authenticate'))
      this.whole(error.status, body, error.headers);
    else this.whole(error.status, body, { 'www-authenticate': 'Bearer realm="sockety"' });
  }

  private get writer(): ReplyWriter {
    this.lazyWriter ??= new ReplyWriter(this.request, this.response, this.memory, this.signal);
    return this.lazyWriter;
  }

  /** Sends the stream if there is one, else the file, else the payload. */
  private async bytes(reply: Response): Promise<void> {
    const type = { 'content-type': 'application/octet-stream' };
    const { stream } = reply;
    const [file, ...otherFiles] = reply.files();
    if (stream === null && file === undefined)
      return this.writer.write(200, { ...type, 'content-length': reply.dataSize }, reply.data);
    if (otherFiles.length > 0 || (stream !== null && file !== undefined))
      throw new HttpError(502, 'UNSUPPORTED', 'The reply has several files or streams, but an HTTP body holds one');
    const headers = { ...type, ...(await payloadHeader(reply)) };
    if (stream === null) return this.writer.write(200, { ...headers, 'content-length': file.size }, file);
    if (hidesBreaks(this.request))
      throw new HttpError(505, 'UNSUPPORTED', 'Over a Unix socket, a stream of bytes needs HTTP/1.1');
    return this.writer.write(200, headers, stream);
  }

  private whole(status: number, body: string, extra?: OutgoingHttpHeaders): void {
    const headers = { 'content-type': 'application/json', 'content-length': Buffer.byteLength(body), ...extra };
    this.response.writeHead(status, headers).end(body);
  }

  private noContent(): void {
    this.response.writeHead(204).end();
  }

  private code(code: number, action: string): Promise<void> | void {
    if (code === FastReply.Accept) return this.noContent();
    if (code <= FastReply.InternalError) throw refusal(fastReplyError(code, action));
    return this.json(200, { fastReply: code });
  }
}
