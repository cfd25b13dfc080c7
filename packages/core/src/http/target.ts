// Each action has one path. Under a second spelling, it would get past a guard that compares the first.
import type { HttpRequest } from './client.js';
import { badRequest, HttpError } from './http-error.js';

/** Only a plain host: parsers disagree on where the path begins after any other. */
const ORIGIN = /^https?:\/\/(?:[\w.-]+|\[[\da-f:.]+\])(?::\d*)?(?=[/?]|$)/i;
const EMPTY_OR_DOT_SEGMENT = /\/\/|\/\.\.?(?:\/|$)/;
const PLAIN = /^[\w/.~-]*$/;
/** No encoder escapes these within a name. */
const NEVER_ESCAPED = /[\w/.-]/;

/** The path of a target in origin form or absolute form, as RFC 9112 has them. */
function pathOf(target: string): string {
  const path = (target.startsWith('/') ? target : target.replace(ORIGIN, '')).split('?', 1)[0] || '/';
  if (!path.startsWith('/') || target.includes('#')) throw badRequest('The target is not a path or a plain HTTP URL');
  if (EMPTY_OR_DOT_SEGMENT.test(path)) throw badRequest('The path has a doubled slash or a dot segment');
  return path;
}

function decode(path: string): string {
  if (/[^!-~]/.test(path)) throw badRequest('The path is not percent-encoded UTF-8');
  for (const [escaped, hex] of path.matchAll(/%([0-7][\da-f])/gi)) {
    const character = String.fromCharCode(Number.parseInt(hex, 16));
    if (NEVER_ESCAPED.test(character)) throw badRequest(`The path may not have ${escaped} for "${character}"`);
  }
  try {
    return decodeURIComponent(path);
  } catch {
    throw badRequest('The path is not percent-encoded UTF-8');
  }
}

/** Honest clients differ on signs such as `@`. The redirect takes them past the guards again, with the one spelling. */
function redirect(path: string): HttpError {
  // Relative, since the prefix under which the gateway is mounted is not known.
  const location = `./${'../'.repeat(path.split('/').length - 1)}${path}`;
  return new HttpError(308, 'MOVED', `Write this path as ${path}`, { headers: { location } });
}

export function actionOf({ url = '/', originalUrl = url }: HttpRequest): string {
  // A router that cuts off its prefix may take a doubled slash with it.
  if (originalUrl !== url) pathOf(originalUrl);
  const path = pathOf(url).slice(1);
  if (PLAIN.test(path)) return path;
  const action = decode(path);
  const canonical = encodeURI(action).replace(/[?#]/g, encodeURIComponent);
  if (path !== canonical) throw redirect(canonical);
  return action;
}
