// Chrome keeps the data of past messages until a full garbage collection, and begins one only after 64 MiB more have
// been allocated. On a fast link, a download then makes the tab hold up to 190 MiB. Memory that is allocated and never
// touched counts toward those 64 MiB but takes no RAM, so it brings the collection forward.

const MiB = 1024 * 1024;
const COLLECT_EVERY = 16 * MiB;
const THRESHOLD = 64 * MiB;

let received = 0;

/** Counts the data of a message, which is garbage once it has been read. */
export function noteGarbage(size: number): void {
  received += size;
  if (received < COLLECT_EVERY) return;
  received = 0;
  try {
    // With a size that is not a constant, no minifier takes it for dead code.
    new ArrayBuffer(THRESHOLD + size);
  } catch {
    // An engine that is short of memory has collected before it gave up.
  }
}
