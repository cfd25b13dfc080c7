import type { Readable } from 'node:stream';
import { pack, unpack } from 'msgpackr';
import { knownRecords, pageOf } from '../page.js';
import { checkout } from '../workload.js';

/** How the HTTP servers answer a whole request body, by path. */
export const routes: Record<string, (body: Buffer) => Buffer | string> = {
  '/response': () => '',
  '/msgpack': (body) => pack(checkout(unpack(body))),
  '/json': (body) => JSON.stringify(checkout(JSON.parse(body.toString()))),
  '/page': (size) => knownRecords.pack(pageOf(Number(size))),
  '/echo': (body) => body,
  '/upload': (body) => String(body.length),
};

/** Cheaper than node:stream/consumers, and copies nothing when the body came in one piece. */
export function readBody(body: Readable, done: (bytes: Buffer) => void): void {
  const parts: Buffer[] = [];
  body.on('data', (part: Buffer) => parts.push(part));
  body.on('end', () => done(parts.length === 1 ? parts[0] : Buffer.concat(parts)));
}
