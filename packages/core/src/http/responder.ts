import { once } from 'node:events';
import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { FastReply, fastReplyError, type Outcome, type Response } from '../index.js';
import { HttpError } from './http-error.js';
import { toJson } from './json.js';

const NDJSON = 'application/x-ndjson';
/** Middleware that wraps `write`, as Express's compression does, may never call back. */
const LAST_WORDS_TIMEOUT = 1000;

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

/** Writes the answer to one HTTP request. */
export class Responder {
  private streamedType: unknown;

  constructor(
    private readonly response: ServerResponse,
    /** Aborts when the client is gone. */
    private readonly signal: AbortSignal,
  ) {}

  json(status: number, value: unknown): void {
    this.whole(status, toJson(value));
  }

  outcome(outcome: Outcome, action: string): Promise<void> | void {
    switch (outcome.kind) {
      case 'value':
        return outcome.value === undefined ? this.noContent() : this.json(200, outcome.value);
      case 'code':
        return this.code(outcome.code, action);
      case 'items':
        return this.stream(toLines(outcome.items), { 'content-type': NDJSON });
      case 'parts':
        return this.bytes(outcome.response);
    }
  }

  /** Sends the stream if there is one, else the file, else the payload. */
  private bytes(reply: Response): Promise<void> {
    const type = { 'content-type': 'application/octet-stream' };
    const files = reply.files();
    if (files.length + (reply.stream === null ? 0 : 1) > 1) {
      reply.discard();
      throw new HttpError(502, 'UNSUPPORTED', 'The reply has several files or streams, but an HTTP body holds one');
    }
    if (reply.stream !== null) return this.stream(reply.stream, type);
    if (files.length === 1) return this.stream(files[0], { ...type, 'content-length': files[0].size });
    return this.stream(reply.data, { ...type, 'content-length': reply.dataSize });
  }

  fail(error: HttpError): void {
    const { response } = this;
    const body = errorJson(error);
    if (!response.headersSent) this.whole(error.status, body);
    else this.breakOff(this.streamedType === NDJSON ? `${body}\n` : '');
  }

  /** The status has left. Only a broken connection keeps the body from looking complete. */
  private breakOff(lastWords: string): void {
    const destroy = (): void => void this.response.destroy();
    this.response.write(lastWords, destroy);
    setTimeout(destroy, LAST_WORDS_TIMEOUT).unref();
  }

  private whole(status: number, body: string): void {
    const headers = { 'content-type': 'application/json', 'content-length': Buffer.byteLength(body) };
    this.response.writeHead(status, headers).end(body);
  }

  private noContent(): void {
    this.response.writeHead(204).end();
  }

  private code(code: number, action: string): void {
    if (code === FastReply.Accept) this.noContent();
    else if (code <= FastReply.InternalError) throw fastReplyError(code, action);
    else this.json(200, { fastReply: code });
  }

  /** The head waits for the first chunk, so that a stream that fails at once gets its own status. */
  private async stream(chunks: AsyncIterable<Buffer | string>, headers: OutgoingHttpHeaders): Promise<void> {
    const { response, signal } = this;
    this.streamedType = headers['content-type'];
    for await (const chunk of chunks) {
      if (!response.headersSent) response.writeHead(200, headers);
      if (!response.write(chunk)) await once(response, 'drain', { signal });
    }
    if (!response.headersSent) response.writeHead(200, headers);
    response.end();
  }
}
