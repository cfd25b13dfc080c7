import { declaredSize, type HttpRequest } from './client.js';
import { HttpError } from './http-error.js';

const JSON_TYPE = /^application\/([\w.-]+\+)?json\s*(;|$)/i;
const BYTES_TYPE = /^application\/octet-stream\s*(;|$)/i;
/** What curl and fetch send when they are told nothing, for JSON and for files alike. */
const DEFAULT_TYPE = /^(application\/x-www-form-urlencoded|text\/plain)/i;

/** An untyped body has to prove empty. */
export type BodyKind = 'json' | 'bytes' | 'untyped';

export function untypedBody(): HttpError {
  const advice = 'Set Content-Type to application/json, or to application/octet-stream for bytes';
  return new HttpError(415, 'UNSUPPORTED', advice);
}

/** Throws if the body is in a coding, which the upstream would take for its content. */
export function kindOfBody(request: HttpRequest): BodyKind {
  const { 'content-type': type, 'content-encoding': coding, 'transfer-encoding': framing } = request.headers;
  if (declaredSize(request) === 0) return BYTES_TYPE.test(type ?? '') ? 'bytes' : 'json';
  if (framing !== undefined && framing.toLowerCase() !== 'chunked')
    throw new HttpError(501, 'UNSUPPORTED', 'Send the body with no Transfer-Encoding but chunked');
  if (coding && coding.toLowerCase() !== 'identity') {
    const headers = { 'accept-encoding': 'identity' };
    throw new HttpError(415, 'UNSUPPORTED', 'Send the body with no Content-Encoding', { headers });
  }
  if (!type || DEFAULT_TYPE.test(type)) return 'untyped';
  return JSON_TYPE.test(type) ? 'json' : 'bytes';
}
