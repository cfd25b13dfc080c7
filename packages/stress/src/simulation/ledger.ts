import { type Connection, type Message, SocketyError } from 'sockety';
import type { ExchangePlan, ServiceCallPlan } from './plan.js';

/** Plays both ends of one request through the public API. Its action begins with its index. */
export interface Errand {
  readonly index: number;
  readonly plan: ExchangePlan | ServiceCallPlan;
  readonly outcome: Outcome;
  start(connection: Connection): void;
  /** Is the listener for its messages, and so may throw as its plan says. */
  handle(message: Message): unknown;
}

/** What became of one exchange, at both ends. */
export class Outcome {
  handled = false;
  readonly failures: { readonly task: string; readonly error: SocketyError }[] = [];
  /** What the caller was told of the request as a whole. */
  verdict: SocketyError | null = null;

  constructor(
    readonly name: string,
    private readonly ledger: Ledger,
  ) {}

  /** Follows the caller's side. */
  trackRequest(ask: () => Promise<void>): void {
    void this.track('the request', () =>
      ask().catch((error: unknown) => {
        if (error instanceof SocketyError) this.verdict = error;
        throw error;
      }),
    );
  }

  /** Follows work that must settle, and that may fail only with a SocketyError. It never rejects. */
  async track(task: string, work: () => Promise<unknown>): Promise<void> {
    const entry = { outcome: this, task };
    this.ledger.pending.add(entry);
    try {
      await work();
    } catch (error) {
      if (error instanceof SocketyError && error.code !== 'MISUSE') this.failures.push({ task, error });
      else if (isMismatch(error)) this.ledger.mismatches.push(`${this.name}, ${task}: ${error.message}`);
      else if (!(error instanceof InjectedError)) this.ledger.crashes.push(`${this.name}, ${task}: ${stackOf(error)}`);
    }
    this.ledger.pending.delete(entry);
  }
}

/** What arrived is not what was sent. */
export class Mismatch extends Error {}

/** Damage can give the response to a call a stream, or two calls one id, and each is rightly refused. */
function isMismatch(error: unknown): error is Error {
  if (error instanceof Mismatch) return true;
  return (
    error instanceof SocketyError && /answers with a stream|^The peer says: A call with the id/.test(error.message)
  );
}

/** The error of a source or a handler that the plan makes fail. */
export class InjectedError extends Error {}

export function expectSame(what: string, actual: unknown, expected: unknown): void {
  if (actual !== expected) throw new Mismatch(`${what} is ${actual}, not ${expected}`);
}

export const stackOf = (error: unknown): string => (error instanceof Error && error.stack) || String(error);

/** What one run has under way, and what went wrong in it. */
export class Ledger {
  readonly pending = new Set<{ readonly outcome: Outcome; readonly task: string }>();
  /** The calls whose function has been given its input, in order. */
  readonly started = new Set<Errand>();
  readonly mismatches: string[] = [];
  /** Errors that no traffic, however damaged, may cause. */
  readonly crashes: string[] = [];

  get unsettled(): string[] {
    return Array.from(this.pending, ({ outcome, task }) => `${outcome.name}, ${task}: never settled`);
  }
}
