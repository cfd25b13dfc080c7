import { getHeapStatistics } from 'node:v8';

export { EventEmitter } from 'node:events';
export type { IncomingHttpHeaders as HttpHeaders } from 'node:http';
export type { Readable as ByteReader, Writable as ByteWriter } from 'node:stream';
export type { PeerCertificate, SecureContextOptions } from 'node:tls';
export { clock } from './clock.js';
export { detached, isolated } from './detached.js';
export { diagnostics } from './diagnostics.js';
export { FileTransfer } from './file-transfer.js';
export { IncomingFile, incomingFiles } from './incoming-file.js';
export { readerOf } from './part-readable.js';
export { writerOf } from './part-writable.js';

export const heapLimit: number = getHeapStatistics().heap_size_limit;
