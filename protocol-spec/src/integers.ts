// Buffer's own accessors validate their arguments on every call; callers here have checked the bounds.

export function readInt32(bytes: Uint8Array, at: number): number {
  return bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
}

export function writeInt32(bytes: Uint8Array, at: number, value: number): void {
  bytes[at] = value;
  bytes[at + 1] = value >> 8;
  bytes[at + 2] = value >> 16;
  bytes[at + 3] = value >> 24;
}

/** Reads a little-endian integer of 0 to 6 bytes. */
export function readUint(bytes: Uint8Array, at: number, width: number): number {
  if (width === 1) return bytes[at];
  let value = 0;
  for (let i = width - 1; i >= 0; i--) value = value * 256 + bytes[at + i];
  return value;
}

/** Writes a little-endian integer of 0 to 6 bytes, and returns the offset after it. */
export function writeUint(bytes: Uint8Array, at: number, width: number, value: number): number {
  if (width === 1) bytes[at] = value;
  else for (let i = 0; i < width; i++) bytes[at + i] = i < 4 ? value >>> (8 * i) : (value / 2 ** 32) >>> (8 * (i - 4));
  return at + width;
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
