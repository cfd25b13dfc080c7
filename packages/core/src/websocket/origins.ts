import type { IncomingMessage } from 'node:http';
import { misuse, show } from '../errors.js';

const ANY = '*';

/** Unlike `URL.origin`, it also knows the schemes of apps and extensions. Null unless the text is only an origin. */
function readOrigin(text: unknown): string | null {
  if (typeof text !== 'string' || text.includes('*') || !URL.canParse(text)) return null;
  const { protocol, host, href } = new URL(text);
  const origin = `${protocol}//${host}`;
  return host !== '' && (href === origin || href === `${origin}/`) ? origin : null;
}

/** Behind a proxy that ends TLS and does not say so, the scheme is unknown, so the page's own is taken. */
function isOwn(origin: string, { socket, headers }: IncomingMessage): boolean {
  const secure = 'encrypted' in socket || headers['x-forwarded-proto'] === 'https';
  const schemes = secure ? ['https'] : ['http', 'https'];
  return headers.host !== undefined && schemes.some((scheme) => readOrigin(`${scheme}://${headers.host}`) === origin);
}

/** The pages that may connect. A browser lets any page open a WebSocket, and sends the user's cookies with it. */
export class Origins {
  private readonly listed: ReadonlySet<string>;

  constructor(origins: readonly string[]) {
    if (!Array.isArray(origins)) throw misuse("The option origins is an array, such as ['https://example.com']");
    const read = (text: string): string => {
      const origin = text === ANY ? ANY : readOrigin(text);
      if (origin !== null) return origin;
      throw misuse(`${show(text)} is not an origin: write a scheme and a host, such as "https://example.com"`);
    };
    this.listed = new Set(origins.map(read));
  }

  /** The origin of the page that sent the request, if that page may not connect. Other programs name no origin. */
  refused(request: IncomingMessage): string | null {
    // The second is its name in the last draft of the protocol, which `ws` accepts.
    const named = request.headers.origin ?? request.headers['sec-websocket-origin']?.toString();
    if (named === undefined || this.listed.has(ANY)) return null;
    const origin = readOrigin(named);
    return origin !== null && (this.listed.has(origin) || isOwn(origin, request)) ? null : named;
  }
}
