import { RemoteError, SocketyError } from '../index.js';

/** docs/command.md lists these. A signal gives 128 plus its number. */
export enum Exit {
  Failed = 1,
  Usage = 2,
  Connection = 3,
  Timeout = 4,
  Unauthorized = 5,
}

const EXITS: ReadonlyMap<string, Exit> = new Map([
  ['MISUSE', Exit.Usage],
  ['CONNECTION_FAILED', Exit.Connection],
  ['CONNECTION_CLOSED', Exit.Connection],
  ['PROTOCOL_ERROR', Exit.Connection],
  ['TIMEOUT', Exit.Timeout],
  ['UNAUTHORIZED', Exit.Unauthorized],
]);

/** The library's hints name its functions; the user of the command has addresses instead. */
const HINTS: readonly [string, string][] = [
  ['use secureConnect()', 'use a tls:// address'],
  ['use connect()', 'use a tcp:// address'],
  ['certificate as ca', 'certificate as --ca'],
];

/** The arguments or the input are wrong, and nothing was sent. */
export class UsageError extends Error {}

export function exitCodeOf(error: unknown): Exit {
  if (error instanceof UsageError) return Exit.Usage;
  // The code of a RemoteError is the application's, however much it looks like one of ours.
  if (!(error instanceof SocketyError) || error instanceof RemoteError) return Exit.Failed;
  return EXITS.get(error.code) ?? Exit.Failed;
}

export function messageOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return HINTS.reduce((text, [ours, theirs]) => text.replace(ours, theirs), message);
}

export function isNotImplemented(error: unknown): boolean {
  return error instanceof SocketyError && error.code === 'NOT_IMPLEMENTED';
}
