// Buffer's own accessors validate their arguments on every call; callers here have checked the bounds.

/** For ids, whose sixteen bytes move four at a time. */
export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Reads a little-endian integer of 0 to 6 bytes. */
export function readUint(bytes: Uint8Array, at: number, width: number): number {
  return width === 0 ? 0 : width === 1 ? bytes[at] : readWide(bytes, at, width);
}

function readWide(bytes: Uint8Array, at: number, width: number): number {
  const low = bytes[at] | (bytes[at + 1] << 8);
  return width === 2 ? low : low + readUint(bytes, at + 2, width - 2) * 0x10000;
}

/** Writes a little-endian integer of 0 to 6 bytes, and returns the offset after it. */
export function writeUint(bytes: Uint8Array, at: number, width: number, value: number): number {
  if (width > 0) bytes[at] = value;
  if (width > 1) writeWide(bytes, at, width, value);
  return at + width;
}

function writeWide(bytes: Uint8Array, at: number, width: number, value: number): void {
  bytes[at + 1] = value >>> 8;
  if (width > 2) writeUint(bytes, at + 2, width - 2, Math.floor(value / 0x10000));
}

/** The widths in bytes among which a two-bit field chooses. */
export type Widths = readonly [number, number, number, number];

const CEILINGS = [1, 2 ** 8, 2 ** 16, 2 ** 24, 2 ** 32, 2 ** 40, 2 ** 48];

/** The two bits that choose the narrowest of `widths` to hold `value`. */
export function narrowest(widths: Widths, value: number): number {
  let choice = 0;
  while (choice < 3 && value >= CEILINGS[widths[choice]]) choice++;
  return choice;
}

/** The width of a packet's length field. */
export function lengthWidth(length: number): number {
  return length < 0x100 ? 1 : length < 0x10000 ? 2 : length < 0x1000000 ? 3 : 4;
}
