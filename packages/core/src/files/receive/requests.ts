// Checks what a sender says. A malformed request is refused whole; a bad name fails its entry alone.
import { RemoteError } from '../../index.js';
import { localNameFault } from '../../node/windows-names.js';
import { nameFault } from '../names.js';
import {
  type Closing,
  type Entry,
  type Listing,
  MAX_ENTRIES,
  type Opening,
  type Position,
  type Put,
  SMALL_FILE,
} from '../protocol.js';
import { EntryFault } from '../report.js';

const KINDS: readonly unknown[] = ['file', 'folder', 'link'];
const MAX_ID_LENGTH = 64;
/** Longer than any system's paths. */
const MAX_NAME_LENGTH = 32_768;
/** The span of a `Date`. */
const MAX_TIME = 8.64e15;

const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0;
const isText = (value: unknown): value is string => typeof value === 'string' && value.length <= MAX_NAME_LENGTH;

export const asCount = (value: unknown): number => (isCount(value) ? value : 0);

export function demand(condition: boolean, what: string): void {
  if (!condition) throw new RemoteError('BAD_REQUEST', `The request is malformed: it needs ${what}`);
}

function isEntry(entry: Entry | undefined): boolean {
  return (
    KINDS.includes(entry?.kind) &&
    isText(entry?.name) &&
    isCount(entry.size) &&
    isCount(entry.mode) &&
    typeof entry.modified === 'number' &&
    Math.abs(entry.modified) <= MAX_TIME &&
    (entry.kind !== 'link' || isText(entry.target))
  );
}

export function checkOpening(opening: Opening): void {
  demand(typeof opening?.transfer === 'string' && opening.transfer.length <= MAX_ID_LENGTH, "the transfer's id");
  demand(typeof opening.retryFor === 'number' && opening.retryFor >= 0, 'a time to retry for');
}

export function checkListing({ entries }: Listing): void {
  demand(
    Array.isArray(entries) && entries.length <= MAX_ENTRIES && entries.every(isEntry),
    `up to ${MAX_ENTRIES} entries`,
  );
}

export function checkPut(put: Put): void {
  checkListing(put);
  const fits = ({ kind, size }: Entry, i: number): boolean =>
    kind === 'file' && size <= SMALL_FILE && put.contents[i] instanceof Uint8Array && put.contents[i].length === size;
  demand(Array.isArray(put.contents) && put.entries.every(fits), 'the bytes of each small file');
}

export function checkPosition({ entry, offset }: Position): void {
  demand(
    isEntry(entry) && entry.kind === 'file' && isCount(offset) && offset <= entry.size,
    'a file and an offset in it',
  );
}

export function checkClosing({ fault }: Closing): void {
  demand(fault === null || typeof fault === 'string', 'a fault or null');
}

export function checkName(name: string): void {
  const fault = nameFault(name) ?? localNameFault(name);
  if (fault !== null) throw new EntryFault(fault, 'BAD_FILE_NAME');
}
