import querystring from 'node:querystring';

/** Reads a Cookie header. Of two cookies with one name it keeps the first, which a browser holds to be more specific. */
export function parseCookies(header = ''): Record<string, string> {
  const cookies: Record<string, string> = Object.create(null);
  for (const pair of header.split(';')) {
    const equals = pair.indexOf('=');
    if (equals < 0) continue;
    const value = pair.slice(equals + 1).trim();
    cookies[pair.slice(0, equals).trim()] ??= querystring.unescape(value.replace(/^"(.*)"$/, '$1'));
  }
  return cookies;
}
