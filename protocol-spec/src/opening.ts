import { EXTENDED_OPENING, MAX_CHANNELS } from './constants.js';
import { readUint, writeUint } from './integers.js';
import { hex, ProtocolError } from './protocol-error.js';

const HEADER = 0xe0;
const ALL_CHANNELS = 3;
const PROXY_VERSION_2 = '\r\n\r\n\0\r\nQUIT\n';

/** How many of the bytes from `start` agree with the extended opening. */
export function matchOpening(bytes: Buffer, start: number): number {
  let matched = 0;
  while (matched < EXTENDED_OPENING.length && bytes[start + matched] === EXTENDED_OPENING[matched]) matched++;
  return matched;
}

/** The size of the connection header at `start`. */
export function headerSize(bytes: Buffer, start: number): number {
  const first = bytes[start];
  if ((first & 0xfc) !== HEADER) {
    const beginning = bytes.toString('latin1', start, start + 12);
    throw new ProtocolError(`The peer does not speak Sockety: ${guessProtocol(first, beginning)}`);
  }
  return (first & 3) === ALL_CHANNELS ? 1 : 1 + (first & 3);
}

function guessProtocol(first: number, beginning: string): string {
  if (beginning.startsWith('PROXY ') || beginning === PROXY_VERSION_2) {
    return "it began with a PROXY header: turn off the load balancer's PROXY protocol for this port";
  }
  if (first === 0x15 || first === 0x16) return 'it began with TLS, so one end uses TLS and the other does not';
  if (first >= 0x41 && first <= 0x5a) return 'it began with text, such as HTTP';
  return `its first byte, ${hex(first)}, is not a connection header`;
}

/** The number of channels that a whole connection header names. */
export function readHeader(bytes: Buffer, start: number): number {
  const form = bytes[start] & 3;
  if (form === 0) return 1;
  if (form === ALL_CHANNELS) return MAX_CHANNELS;
  const count = readUint(bytes, start + 1, form);
  // Other implementations write 256 as a u8, which wraps.
  if (count === 0 && form === 1) return 256;
  if (count === 0 || count > MAX_CHANNELS) throw new ProtocolError(`The peer's header names ${count} channels`);
  return count;
}

export function writeHeader(bytes: Buffer, at: number, channels: number): number {
  const width = channels === 1 || channels === MAX_CHANNELS ? 0 : channels < 256 ? 1 : 2;
  bytes[at] = HEADER | (channels === MAX_CHANNELS ? ALL_CHANNELS : width);
  return writeUint(bytes, at + 1, width, channels);
}
