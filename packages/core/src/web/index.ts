// `sockety` in a browser.
/// <reference lib="esnext.disposable" preserve="true" />

export * from '../neutral.js';
export { createPool, type PoolOptions } from './create-pool.js';
export { FileTransfer } from './file-transfer.js';
export { IncomingFile } from './incoming-file.js';
