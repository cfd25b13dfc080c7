export { clock } from './clock.js';
export { EventEmitter } from './event-emitter.js';
export { FileTransfer } from './file-transfer.js';
export * from './incoming-file.js';
export * from './part-readable.js';
export * from './part-writable.js';

export type ByteReader = ReadableStream<Uint8Array<ArrayBuffer>>;
export type ByteWriter = WritableStream<Uint8Array | string>;
// A page sees neither the certificates nor the headers of its connections.
export type PeerCertificate = never;
export type SecureContextOptions = never;
export type HttpHeaders = never;

/** Browsers do not tell it. This is about what a phone gives a tab. */
export const heapLimit: number = 1024 * 1024 * 1024;

// A page has no context that follows asynchronous work, and so none to leave.
export function isolated<Self, Subject>(
  work: (this: Self, subject: Subject) => void,
  self: Self,
  subject: Subject,
): void {
  work.call(self, subject);
}

export function detached<Result>(work: () => Result): Result {
  return work();
}

const UNHEARD = { hasSubscribers: false, publish(_message: unknown): void {} };

export const diagnostics = { open: UNHEARD, close: UNHEARD, send: UNHEARD, receive: UNHEARD, error: UNHEARD };
