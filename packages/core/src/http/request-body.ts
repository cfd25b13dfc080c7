import type { IncomingMessage } from 'node:http';
import { PassThrough, type Writable } from 'node:stream';
import {
  type Codec,
  type Draft,
  FileTransfer,
  type Outgoing,
  type Request,
  type Sender,
  type SendOptions,
} from '../index.js';
import { HttpError, tooLarge } from './http-error.js';
import { InexactNumber, parseJson } from './json.js';
import type { Settings } from './options.js';

const JSON_TYPE = /^application\/([\w.-]+\+)?json\s*(;|$)/i;
/** What curl and fetch send when they are told nothing, for JSON and for files alike. */
const DEFAULT_TYPE = /^(application\/x-www-form-urlencoded|text\/plain)/i;
const utf8 = new TextDecoder('utf-8', { fatal: true });

/** A body parser, as in Express, leaves what it read in `body`. */
type HttpRequest = IncomingMessage & { readonly body?: unknown };

function hasBody({ headers }: HttpRequest): boolean {
  return headers['transfer-encoding'] !== undefined || Number(headers['content-length']) > 0;
}

/** Whether the body is bytes, as opposed to JSON or nothing. Throws if it is neither. */
export function isBinary(request: HttpRequest): boolean {
  const { headers } = request;
  const type = headers['content-type'];
  if (type === 'application/json' && headers['content-encoding'] === undefined) return false;
  if (!hasBody(request)) return type === 'application/octet-stream';
  const refuse = (message: string): HttpError => new HttpError(415, 'UNSUPPORTED', message);
  if ((headers['content-encoding'] ?? 'identity') !== 'identity')
    throw refuse('Send the body with no Content-Encoding');
  if (!type || DEFAULT_TYPE.test(type))
    throw refuse('Set Content-Type to application/json, or to application/octet-stream for bytes');
  return !JSON_TYPE.test(type);
}

function collect(request: HttpRequest, limit: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    if (Number(request.headers['content-length']) > limit) throw tooLarge(limit);
    const chunks: Buffer[] = [];
    let size = 0;
    const onData = (chunk: Buffer): void => {
      size += chunk.length;
      chunks.push(chunk);
      if (size <= limit) return;
      // The rest flows by unread, so that the connection can take another request.
      request.off('data', onData);
      chunks.length = 0;
      reject(tooLarge(limit));
    };
    request.on('data', onData).on('error', reject);
    request.on('end', () => resolve(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks)));
  });
}

function badBody(what: string, cause: unknown): HttpError {
  return new HttpError(400, 'BAD_REQUEST', `The body ${what}: ${(cause as Error).message}`);
}

function parse(body: Buffer): unknown {
  try {
    return body.length === 0 ? undefined : parseJson(utf8.decode(body));
  } catch (cause) {
    if (cause instanceof InexactNumber) throw new HttpError(400, 'BAD_REQUEST', `The body ${cause.message}`);
    throw badBody('is not JSON', cause);
  }
}

/** A parser may have left the bytes as they are, or `{}` for none. */
function takeParsed(request: HttpRequest): unknown {
  if (Buffer.isBuffer(request.body)) return parse(request.body);
  return hasBody(request) ? request.body : undefined;
}

/** The JSON body, as a message in the format of the upstream. */
export async function readCall(
  request: HttpRequest,
  draft: Draft,
  { maxBodySize, codec }: Settings,
): Promise<Outgoing> {
  const input = request.readableEnded ? takeParsed(request) : parse(await collect(request, maxBodySize));
  try {
    return input === undefined ? draft() : draft.codec(codec as Codec, input)();
  } catch (error) {
    throw badBody('cannot be passed on', (error as Error).cause ?? error);
  }
}

/** Unlike `pipeline`, this keeps the HTTP connection when the upstream stops reading, so that it can say why. */
function feed(request: HttpRequest, sink: Writable): void {
  request.pipe(sink).once('close', () => request.unpipe(sink).resume());
}

/** Sends a binary body as it arrives: as the payload if its size is known, else as the message's stream. */
export function sendUpload(
  request: HttpRequest,
  upstream: Sender,
  draft: Draft,
  options: SendOptions,
  limit: number,
): Request {
  const declared = Number(request.headers['content-length'] ?? 0);
  if (declared > limit) throw tooLarge(limit);
  if (request.readableEnded) {
    if (Buffer.isBuffer(request.body) || typeof request.body === 'string')
      return upstream.send(draft.data(request.body)(), options);
    throw new Error('The body was read before it reached the gateway: mount the gateway before body parsers');
  }
  if (request.headers['transfer-encoding'] === undefined) {
    const body = new PassThrough();
    const call = upstream.send(draft.data(declared > 0 ? FileTransfer.stream(body, declared, 'body') : '')(), options);
    call.sent().catch(() => body.destroy());
    feed(request, body);
    return call;
  }
  const call = upstream.send(draft.stream()(), options);
  let size = 0;
  request.on('data', (chunk: Buffer) => {
    if (size > limit) return;
    size += chunk.length;
    if (size > limit) call.cancel(tooLarge(limit));
  });
  feed(request, call.stream);
  return call;
}
