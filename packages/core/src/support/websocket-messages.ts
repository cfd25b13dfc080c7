// The binary messages of a WebSocket are one run of bytes, which may be cut anywhere.

/** A message is heard only once it is whole, so a larger one would look like silence on a slow link. */
const SENT_SIZE = 64 * 1024;

export const NORMAL_CLOSURE = 1000;
/** Normal, going away, no code given, and no closing frame: the peer simply left. */
const PLAIN_CLOSURES: readonly number[] = [NORMAL_CLOSURE, 1001, 1005, 1006];

/** Cuts output into messages. They are views of it. */
export function cutIntoMessages(buffers: Uint8Array[]): Uint8Array[] {
  if (buffers.every(({ length }) => length <= SENT_SIZE)) return buffers;
  return buffers.flatMap((bytes) =>
    Array.from({ length: Math.ceil(bytes.length / SENT_SIZE) }, (_, i) =>
      bytes.subarray(i * SENT_SIZE, (i + 1) * SENT_SIZE),
    ),
  );
}

/** What a closing code says went wrong, if anything did. */
export function closingCause(code: number): Error | undefined {
  return PLAIN_CLOSURES.includes(code) ? undefined : new Error(`the WebSocket was closed with the code ${code}`);
}
