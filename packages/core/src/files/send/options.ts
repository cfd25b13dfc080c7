import type { SocketyError } from '../../index.js';
import type { OptionKinds } from '../check-options.js';
import type { EntryResult, Progress } from '../report.js';

export interface SendFilesOptions {
  /** Copy the links that stay inside a folder that is sent. */
  readonly links?: boolean | undefined;
  /** Succeed although links and special files are left out. */
  readonly skipLinks?: boolean | undefined;
  /** Tell a file that is there already by its content, and not by its size and time. */
  readonly checksum?: boolean | undefined;
  /** Change nothing, and report what would be copied. */
  readonly dryRun?: boolean | undefined;
  /** Milliseconds for which to try again after a lost connection, counted anew after any progress. 10 s by default. */
  readonly retryFor?: number | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Called as bytes and files are dealt with. */
  readonly onProgress?: ((progress: Progress) => void) | undefined;
  /** Called for each file, folder and link, once its outcome is known. */
  readonly onEntry?: ((result: EntryResult) => void) | undefined;
  /** Called, before anything is sent, for each link or special file that is left out. */
  readonly onSkip?: ((path: string, why: string) => void) | undefined;
  /** Called when the connection is lost and another will be tried. */
  readonly onRetry?: ((error: SocketyError) => void) | undefined;
}

/** @internal */
export const SEND_OPTIONS: OptionKinds<SendFilesOptions> = {
  links: 'flag',
  skipLinks: 'flag',
  checksum: 'flag',
  dryRun: 'flag',
  retryFor: 'time',
  signal: 'signal',
  onProgress: 'listener',
  onEntry: 'listener',
  onSkip: 'listener',
  onRetry: 'listener',
};
