import { Random } from '../random.js';

/** Every part is a range of these bytes, so that it costs nothing to make and a comparison to check. */
export const CONTENT: Buffer = new Random(0).fill(Buffer.allocUnsafeSlow(16 * 1024 * 1024));

/** Whether these are a part's own bytes, which the core passed on by reference. */
export const isContent = (bytes: Uint8Array): boolean => bytes.buffer === CONTENT.buffer;
