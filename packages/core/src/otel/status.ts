import { FastReply, fastReplyError, RemoteError, SocketyError } from '../index.js';

/** What the conventions put in place of a value that is not recognised. */
export const OTHER = '_OTHER';

/** How a call ended. */
export interface Status {
  /** What its caller was told: `OK`, the code of an error, or the number of a fast reply. */
  readonly code: string;
  /** Set if it failed. It is the code, unless the caller was told less than is known here. */
  readonly errorType?: string;
  readonly error?: Error | undefined;
  /** Whether the program or its peer chose these texts, so that there is no end to them. */
  readonly isCustom?: boolean;
}

export const OK: Status = { code: 'OK' };

const REFUSALS: readonly string[] = ['NOT_IMPLEMENTED', 'UNAUTHORIZED', 'REJECTED', 'BAD_REQUEST'];

/** Whether a server could have answered so without having any action of that name. */
export const isRefusal = ({ code }: Status): boolean => REFUSALS.includes(code);

export function statusOfError(thrown: unknown): Status {
  const error = thrown instanceof Error ? thrown : undefined;
  if (!(error instanceof SocketyError)) return { code: OTHER, errorType: error?.name ?? OTHER, error, isCustom: true };
  return { code: error.code, errorType: error.code, error, isCustom: error instanceof RemoteError };
}

/** The codes above 5 are the program's own, and are no failure. */
export function statusOfCode(code: number, action: string): Status {
  if (code === FastReply.Accept) return OK;
  return code > FastReply.InternalError
    ? { code: String(code), isCustom: true }
    : statusOfError(fastReplyError(code, action));
}
