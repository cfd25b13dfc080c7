import { misuse } from '../errors.js';
import { FastReply } from '../protocol.js';
import { harmless, isPromiseLike } from '../support/deferred.js';
import { finish, finishLater, finishWithError, UNMATCHED } from './chain-end.js';
import type { Message } from './message.js';
import { hasParameters, Pattern } from './pattern.js';
import { checkCode } from './reply-codes.js';

/** Returns a fast-reply code or nothing, at once or in a promise. A returned Error counts as thrown. */
export type Step = (message: Message) => unknown;
export type ErrorStep = (message: Message, error: Error) => unknown;
/** Runs around the steps after it. `next()` runs them, and resolves with their fast-reply code, if they returned one. */
export type Middleware = (message: Message, next: () => Promise<number | undefined>) => unknown;

/** @internal The built-in action that says whether a handler is healthy. */
export const HEALTH_ACTION = 'sockety/health';

type Stage =
  | { readonly kind: 'use'; readonly step: Step }
  | { readonly kind: 'wrap'; readonly middleware: Middleware }
  | { readonly kind: 'pattern'; readonly pattern: Pattern; readonly step: Step }
  | { readonly kind: 'mount'; readonly prefix: string; readonly pattern: Pattern | null; readonly router: Router };

/** An action with no parameters. It runs after the `after` stages that were added before it. */
interface Exact {
  readonly step: Step;
  readonly after: number;
}

/** The steps after a middleware, and how their latest run went. */
class Rest {
  state: 'idle' | 'running' | 'failed' = 'idle';
  /** What they returned or threw. */
  result: unknown = undefined;
  outcome!: Promise<number | undefined>;

  constructor(private readonly steps: () => unknown) {}

  run(): Promise<number | undefined> {
    this.state = 'running';
    this.outcome = this.follow();
    return this.outcome;
  }

  private async follow(): Promise<number | undefined> {
    try {
      const result = await this.steps();
      if (result instanceof Error) throw result;
      this.state = 'idle';
      this.result = result;
      return result === UNMATCHED ? FastReply.NotImplemented : typeof result === 'number' ? result : undefined;
    } catch (error) {
      this.state = 'failed';
      this.result = error;
      // The middleware may have dropped the promise, which after a synchronous throw is not made yet.
      queueMicrotask(() => harmless(this.outcome));
      throw error;
    }
  }
}

/** The chain behind a MessageHandler. Exact names are looked up, so their number costs nothing. */
export class Router {
  /** Actions that come after every stage, and only in the router that took the message: not in a mounted one. */
  readonly builtIn = new Map<string, Step>();
  private readonly stages: Stage[] = [];
  private readonly exact = new Map<string, Exact>();
  private readonly errorSteps: ErrorStep[] = [];
  private readonly names = new Set<string>();

  get actions(): string[] {
    const mounted = this.stages.flatMap((stage) =>
      stage.kind === 'mount' ? stage.router.actions.map((name) => stage.prefix + name) : [],
    );
    return [...this.names, ...mounted];
  }

  addStep(step: Step): void {
    this.stages.push({ kind: 'use', step });
  }

  addMiddleware(middleware: Middleware): void {
    this.stages.push({ kind: 'wrap', middleware });
  }

  addErrorStep(step: ErrorStep): void {
    this.errorSteps.push(step);
  }

  addAction(name: string, step: Step): void {
    if (this.names.has(name)) throw misuse(`This handler has the action ${JSON.stringify(name)} already`);
    if (hasParameters(name)) this.stages.push({ kind: 'pattern', pattern: new Pattern(name), step });
    else this.exact.set(name, { step, after: this.stages.length });
    this.names.add(name);
  }

  /** A prefix ends at a slash, unless it ends in a separator of its own, as `users.` and `users:` do. */
  mount(prefix: string, router: Router): void {
    const literal = prefix === '' || /[.:]$/.test(prefix);
    const segments = prefix.replace(/\/$/, '');
    const pattern = literal ? null : new Pattern(segments);
    this.stages.push({ kind: 'mount', prefix: literal ? prefix : `${segments}/`, pattern, router });
  }

  handle(message: Message): void {
    let result: unknown;
    message.root = this;
    try {
      result = this.run(message, message.action);
    } catch (error) {
      finishWithError(message, error);
      return;
    }
    if (isPromiseLike(result)) finishLater(message, result);
    else finish(message, result);
  }

  /** Returns what the step that ended the chain returned, or UNMATCHED, or a promise of either. */
  private run(message: Message, action: string): unknown {
    return this.errorSteps.length === 0 ? this.runFrom(0, message, action) : this.runRecovering(message, action);
  }

  private runRecovering(message: Message, action: string): unknown {
    const recover = (error: unknown): unknown => this.recover(message, error);
    try {
      const result = this.runFrom(0, message, action);
      if (isPromiseLike(result))
        return result.then((value) => (value instanceof Error ? recover(value) : value), recover);
      return result instanceof Error ? recover(result) : result;
    } catch (error) {
      return recover(error);
    }
  }

  private runFrom(start: number, message: Message, action: string): unknown {
    const exact = this.exact.get(action);
    const end = exact === undefined ? this.stages.length : exact.after;
    for (let i = start; i < end; i++) {
      const stage = this.stages[i];
      if (stage.kind === 'wrap') return this.wrap(stage.middleware, i + 1, message, action);
      const result = stage.kind === 'use' ? stage.step(message) : this.runMatching(stage, message, action);
      if (isPromiseLike(result)) return this.resumeAfter(result, i, message, action);
      if (!goesOn(stage, message, result)) return verdict(stage, result);
    }
    const step = exact?.step ?? (message.root === this ? this.builtIn.get(action) : undefined);
    return step === undefined ? UNMATCHED : step(message);
  }

  // Apart from `runFrom`, since a function that holds a closure allocates on every call.
  private resumeAfter(result: PromiseLike<unknown>, index: number, message: Message, action: string): unknown {
    const stage = this.stages[index];
    return result.then((value) =>
      goesOn(stage, message, value) ? this.runFrom(index + 1, message, action) : verdict(stage, value),
    );
  }

  private runMatching(stage: Extract<Stage, { kind: 'pattern' | 'mount' }>, message: Message, action: string): unknown {
    if (stage.kind === 'mount' && stage.pattern === null) {
      return action.startsWith(stage.prefix) ? stage.router.run(message, action.slice(stage.prefix.length)) : UNMATCHED;
    }
    const inherited = message.params;
    const match = stage.pattern?.match(action, inherited) ?? null;
    if (match === null || (stage.kind === 'pattern' && match.rest !== null)) return UNMATCHED;
    message.params = match.params;
    if (stage.kind === 'pattern') return stage.step(message);
    const leave = (result: unknown): unknown => {
      if (result === UNMATCHED) message.params = inherited;
      return result;
    };
    const result = stage.router.run(message, match.rest ?? '');
    return isPromiseLike(result) ? result.then(leave) : leave(result);
  }

  private async wrap(middleware: Middleware, start: number, message: Message, action: string): Promise<unknown> {
    const rest = new Rest(() => this.runFrom(start, message, action));
    const returned = middleware(message, () => rest.run());
    const outer = await returned;
    if (outer instanceof Error) return outer;
    if (typeof outer === 'number' && !(rest.result === UNMATCHED && outer === FastReply.NotImplemented)) return outer;
    // Middleware that did not wait for next() cannot have dealt with its outcome.
    if (rest.state === 'running' || (rest.state === 'failed' && !isPromiseLike(returned))) await rest.outcome;
    if (rest.state !== 'failed') return rest.result;
    if (!message.replied) message.answerError(rest.result);
    return undefined;
  }

  /** Error steps run in order until one replies. One that throws passes its own error on. */
  private async recover(message: Message, thrown: unknown): Promise<void> {
    let error = thrown;
    let taken = false;
    const { replied } = message;
    for (const step of this.errorSteps) {
      try {
        const code = await step(message, error as Error);
        if (typeof code === 'number' && !message.arrival.concluded) message.arrival.fastReply(checkCode(code));
        taken = true;
        if (message.arrival.concluded || message.replied !== replied) return;
      } catch (next) {
        error = next;
        taken = false;
      }
    }
    if (!taken) throw error;
    message.answerError(error);
  }
}

function goesOn(stage: Stage, message: Message, result: unknown): boolean {
  if (stage.kind !== 'use') return result === UNMATCHED;
  return typeof result !== 'number' && result !== false && !(result instanceof Error) && !message.replied;
}

/** A guard that says no must not be taken to have said nothing. */
function verdict(stage: Stage, result: unknown): unknown {
  return result === false && stage.kind === 'use' ? FastReply.Reject : result;
}
