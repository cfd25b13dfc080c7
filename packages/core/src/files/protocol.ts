// What the two ends say to each other. Every request after `Open` names its transfer, so a connection can carry many.
import type { Progress } from './report.js';

export enum Action {
  /** Begins a transfer, or takes it up again on a new connection. */
  Open = 'files/open',
  /** Lists entries, each folder before its contents. Folders and links are made at once. */
  Offer = 'files/offer',
  /** Carries small files whole. */
  Put = 'files/put',
  /** Asks for the hashes of what the receiver has kept of a large file. */
  Prove = 'files/prove',
  /** Carries a large file from an offset on, as the message's one file. */
  Append = 'files/append',
  /** Ends a transfer. */
  Close = 'files/close',
}

/** All that version 0.1 says, in this order, with one transfer to a connection. */
export enum PlainAction {
  /** A call with the number of `files` and `bytes` to come. */
  Begin = 'files/begin',
  /** A message with files, answered with a `Receipt`. */
  Save = 'files/save',
  /** The same, but each file is an empty placeholder, of which only the folder is kept. */
  Folders = 'files/folders',
  End = 'files/end',
}

export interface Receipt {
  readonly failed: number;
  /** Why the first of them failed. */
  readonly cause: string | null;
}

/** A file of up to this many bytes travels in a batch, and starts over after a cut. */
export const SMALL_FILE = 256 * 1024;
/** The most entries in one request. */
export const MAX_ENTRIES = 1000;

export type Kind = 'file' | 'folder' | 'link';

export interface Entry {
  readonly kind: Kind;
  /** A relative path, with `/` between its steps. */
  readonly name: string;
  /** The bytes of a file, or the number of files and folders in a folder. */
  readonly size: number;
  readonly mode: number;
  /** Milliseconds since 1970, with a fraction. */
  readonly modified: number;
  /** Where a link leads. */
  readonly target?: string;
  /** The SHA-256 of a file, in reply to `compare`. */
  readonly digest?: string;
}

export type Settled =
  | { readonly state: 'copied' | 'unchanged'; readonly modeDiffers?: boolean }
  | { readonly state: 'failed'; readonly code: string; readonly message: string };

/** What the receiver says of an entry. `kept` is how many bytes of the file it may have already. */
export type Answer = Settled | { readonly state: 'wanted'; readonly kept: number } | { readonly state: 'compare' };

export interface Addressed {
  readonly transfer: string;
}

export interface Opening extends Addressed {
  readonly checksum: boolean;
  readonly dryRun: boolean;
  /** How long the sender would try to come back after a lost connection. */
  readonly retryFor: number;
  readonly progress: Progress;
}

export interface Listing extends Addressed {
  readonly entries: readonly Entry[];
}

export interface Offer extends Listing {
  /** As far as the sender has measured. */
  readonly totalBytes: number;
}

export interface Put extends Listing {
  readonly contents: readonly Uint8Array[];
}

/** In `Prove`, `offset` is how far to hash. In `Append`, it is where the bytes go. */
export interface Position extends Addressed {
  readonly entry: Entry;
  readonly offset: number;
}

export interface Closing extends Addressed {
  /** Why the transfer is not whole, as far as the sender knows. */
  readonly fault: string | null;
}
