import { type ErrorCode, SocketyError } from '../errors.js';
import type { Prospect } from './prospect.js';

/** The peers that an error names, and the characters that it gives to each. */
const MAX_NAMED = 3;
const MAX_REASON = 300;

/** @internal Says why no peer is up. Thousands of calls may fail at once, so those with one cause share one error. */
export class Outage {
  private readonly errors = new Map<string, SocketyError>();

  constructor(private readonly roster: { readonly prospects: readonly Prospect[] }) {}

  /** A peer has come, gone or failed again. */
  onChange(): void {
    this.errors.clear();
  }

  /** Why waiting is in vain, if every peer has refused the credentials. */
  lockout(): SocketyError | null {
    if (!this.roster.prospects.every(({ lockedOut }) => lockedOut)) return null;
    return this.explain('UNAUTHORIZED', 'Every peer refuses the credentials');
  }

  /** An error that goes on to say why the first few peers are down. */
  explain(code: ErrorCode, message: string): SocketyError {
    const error = this.errors.get(message) ?? this.create(code, message);
    this.errors.set(message, error);
    return error;
  }

  private create(code: ErrorCode, message: string): SocketyError {
    const { prospects } = this.roster;
    const reasons = prospects
      .slice(0, MAX_NAMED)
      .map(({ address, error }) => `${address}: ${error?.message.slice(0, MAX_REASON) ?? 'still connecting'}`);
    if (prospects.length > MAX_NAMED) reasons.push(`and ${prospects.length - MAX_NAMED} more`);
    const cause = prospects.find(({ error }) => error !== null)?.error ?? undefined;
    return new SocketyError(code, `${message} (${reasons.join('; ')})`, { cause, maybeHandled: false });
  }
}
