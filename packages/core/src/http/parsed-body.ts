// A body that something else has read before the gateway.
import { misuse } from '../errors.js';
import type { BodyKind } from './body-kind.js';
import { declaredSize, type HttpRequest } from './client.js';
import { HttpError, tooLarge } from './http-error.js';

/** The bytes of a body, or the value that a parser made of them. */
export type WholeBody = Buffer | { readonly parsed: unknown };

export function wasRead(request: HttpRequest): boolean {
  return request.readableDidRead || request.readableEnded || request.readableEncoding !== null;
}

/** What the reader left in `request.body`. Throws unless that is sure to be what the client sent. */
export function takeParsed(request: HttpRequest, kind: BodyKind, limit: number): WholeBody {
  const declared = declaredSize(request);
  if (declared === 0 || (request.readableEnded && !request.readableDidRead)) return Buffer.alloc(0);
  const body = request.readableEnded ? recover(request.body, kind, declared) : undefined;
  if (body === undefined) {
    const message = 'The body was read before it reached the gateway: mount the gateway before body parsers';
    throw new HttpError(500, 'INTERNAL_ERROR', message, { cause: misuse(message) });
  }
  if (limit < Number.POSITIVE_INFINITY && (declared ?? sizeOf(body)) > limit) throw tooLarge(limit);
  return body;
}

function sizeOf(body: WholeBody): number {
  return Buffer.isBuffer(body) ? body.length : Buffer.byteLength(JSON.stringify(body.parsed));
}

function recover(body: unknown, kind: BodyKind, declared: number | undefined): WholeBody | undefined {
  if (Buffer.isBuffer(body)) return body;
  if (typeof body !== 'string') return kind === 'bytes' || body === undefined ? undefined : { parsed: body };
  // Only its size tells the text of a body from the JSON string that it held.
  if (kind === 'json' && sizeOf({ parsed: body }) === declared) return { parsed: body };
  const isWhole = declared === undefined ? kind !== 'json' : Buffer.byteLength(body) === declared;
  return isWhole && !body.includes('\ufffd') ? Buffer.from(body) : undefined;
}
