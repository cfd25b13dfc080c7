import { getSystemErrorMap } from 'node:util';
import { describe, type ErrorCode } from '../errors.js';
import { SocketyError } from '../index.js';
import type { Entry, Kind, Settled } from './protocol.js';

/** How much has been dealt with, whether it was copied, found there or failed. A link counts as a file. */
export interface Progress {
  readonly files: number;
  readonly bytes: number;
  readonly totalFiles: number;
  /** It grows at first, while the sender measures its files. */
  readonly totalBytes: number;
  /** The bytes that were carried, for a rate. */
  readonly movedBytes: number;
}

export interface Failure {
  readonly name: string;
  /** `SOURCE_FAILED`, `SAVE_FAILED`, `FILE_EXISTS`, `BAD_FILE_NAME` or `UNSUPPORTED`. */
  readonly code: string;
  /** A sentence that names the file and the cause. */
  readonly message: string;
}

/** What became of one file, folder or link. In a dry run, `copied` means that it would be. */
export type EntryResult = Settled & {
  /** Its path inside the receiver's folder, with `/` between the steps. */
  readonly name: string;
  readonly kind: Kind;
  /** The bytes of a file, or the number of entries in a folder. */
  readonly size: number;
};

export interface Report {
  /** Files and links that were copied. */
  readonly copied: number;
  /** Files and links that were there already. */
  readonly unchanged: number;
  /** The bytes that were carried. */
  readonly movedBytes: number;
  readonly failures: readonly Failure[];
}

/** Some entries did not arrive, and the rest did. Its code is that of the first failure. */
export class IncompleteTransferError extends SocketyError {
  constructor(readonly report: Report) {
    const { length, 0: first } = report.failures;
    super(
      first.code as ErrorCode,
      length === 1 ? first.message : `${length} files were not saved. The first: ${first.message}`,
    );
  }
}

IncompleteTransferError.prototype.name = 'IncompleteTransferError';

/** @internal Why one entry failed, in words that follow its name. */
export class EntryFault extends Error {
  constructor(
    message: string,
    readonly code: ErrorCode | null = null,
  ) {
    super(message);
  }
}

/** @internal A system error's own message holds a local path, which is not for the peer. */
export function causeOf(error: unknown): string {
  const known = getSystemErrorMap().get((error as NodeJS.ErrnoException | undefined)?.errno ?? 0);
  return known === undefined ? describe(error) : `${known[1]} (${known[0]})`;
}

/** @internal */
export function failure(name: string, verb: 'sent' | 'saved', error: unknown): Settled & { state: 'failed' } {
  const code = (error instanceof EntryFault && error.code) || (verb === 'sent' ? 'SOURCE_FAILED' : 'SAVE_FAILED');
  const what = code === 'FILE_EXISTS' ? causeOf(error) : `could not be ${verb}: ${causeOf(error)}`;
  return { state: 'failed', code, message: `${JSON.stringify(name)} ${what}` };
}

/** @internal */
export interface Observer {
  onEntry?(result: EntryResult): void;
  onProgress?(progress: Progress): void;
}

/** @internal Counts what one end of a transfer has dealt with. */
export class Tally {
  totalBytes = 0;
  private copied = 0;
  private unchanged = 0;
  private movedBytes = 0;
  private files = 0;
  private bytes = 0;
  private totalFiles = 0;
  /** How far each unfinished file has come. */
  private readonly positions = new Map<string, number>();
  private readonly failures = new Map<string, Failure>();

  constructor(private readonly observer: Observer) {}

  get progress(): Progress {
    const { files, totalFiles, totalBytes, movedBytes } = this;
    let { bytes } = this;
    for (const position of this.positions.values()) bytes += position;
    // A file may have grown since it was counted.
    return { files, bytes: Math.min(bytes, totalBytes), totalFiles, totalBytes, movedBytes };
  }

  get report(): Report {
    const { copied, unchanged, movedBytes } = this;
    return { copied, unchanged, movedBytes, failures: [...this.failures.values()] };
  }

  /** Goes on from this count, without the files that were under way. */
  restart({ files, bytes, totalFiles, totalBytes }: Omit<Progress, 'movedBytes'> = this.settled()): void {
    Object.assign(this, { files, bytes, totalFiles, totalBytes });
    this.positions.clear();
  }

  /** `moved` more bytes were carried, which for a large file end at `position`. */
  advance(moved: number, file?: { name: string; position: number }): void {
    this.movedBytes += moved;
    if (file !== undefined) this.positions.set(file.name, file.position);
    this.announce();
  }

  settle({ name, kind, size }: Pick<Entry, 'name' | 'kind' | 'size'>, outcome: Settled): void {
    if (outcome.state === 'failed') this.failures.set(name, { name, code: outcome.code, message: outcome.message });
    else if (this.failures.size > 0) this.failures.delete(name);
    if (kind !== 'folder') {
      this.files++;
      this.bytes += size;
      if (this.positions.size > 0) this.positions.delete(name);
      if (outcome.state !== 'failed') this[outcome.state]++;
    }
    this.observer.onEntry?.({ name, kind, size, ...outcome });
  }

  announce(): void {
    this.observer.onProgress?.(this.progress);
  }

  private settled(): Omit<Progress, 'movedBytes'> {
    return { ...this.progress, bytes: this.bytes };
  }
}
