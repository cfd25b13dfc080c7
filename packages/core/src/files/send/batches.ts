// How entries are cut into requests. A folder is kept together where it fits, so that the receiver can save it in one step.
import { parentOf } from '../names.js';
import { MAX_ENTRIES } from '../protocol.js';
import type { Source } from './source.js';

/** A batch of small files ends at the first folder after this many bytes, or else at twice as many. A cut loses it. */
const BATCH_BYTES = 256 * 1024;
/** The first offers are short, so that the receiver starts early. */
const FIRST_OFFER = 128;

export function* offersOf(sources: readonly Source[]): Generator<Source[]> {
  for (let start = 0, most = FIRST_OFFER; start < sources.length; most = Math.min(4 * most, MAX_ENTRIES)) {
    const offer = sources.slice(start, start + most);
    const lastFolder = offer.findLastIndex(({ kind }) => kind === 'folder');
    if (lastFolder > 0 && start + most < sources.length) offer.length = lastFolder;
    start += offer.length;
    yield offer;
  }
}

export function* batchesOf(files: readonly Source[]): Generator<Source[]> {
  let start = 0;
  let bytes = 0;
  for (let end = 1; end <= files.length; end++) {
    const last = files[end - 1];
    bytes += last.size;
    const isFull =
      end === files.length ||
      bytes >= 2 * BATCH_BYTES ||
      (bytes >= BATCH_BYTES && parentOf(last.name) !== parentOf(files[end].name));
    if (!isFull) continue;
    yield files.slice(start, end);
    start = end;
    bytes = 0;
  }
}
