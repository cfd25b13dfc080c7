import { FastReply } from '@sockety/protocol-spec';
import { reportError } from '../connection/emitter.js';
import type { FoundRoute, Message, Routes } from '../connection/message.js';
import { checkCode } from '../connection/reply-codes.js';
import { misuse, quote, show } from '../errors.js';
import { isPromiseLike } from '../support/deferred.js';
import { isTransparent } from '../support/observing.js';
import { hasParameters, Pattern } from '../support/pattern.js';
import { TOPIC_ACTION } from '../support/topic-action.js';
import { finish, finishLater, finishWithError, isError, UNMATCHED } from './chain-end.js';
import { type Middleware, runMiddleware } from './middleware.js';

/** Returns a fast-reply code or nothing, at once or in a promise. A returned Error counts as thrown. */
export type Step = (message: Message) => unknown;
export type ErrorStep = (message: Message, error: Error) => unknown;
/** The steps after it run only if it gives exactly `true`. */
export type Guard = (message: Message) => boolean | undefined | PromiseLike<boolean | undefined>;

type Stage =
  | { readonly kind: 'use' | 'guard'; readonly step: Step }
  | { readonly kind: 'wrap'; readonly middleware: Middleware }
  | { readonly kind: 'pattern'; readonly pattern: Pattern; readonly step: Step; readonly route: FoundRoute }
  | { readonly kind: 'mount'; readonly prefix: string; readonly pattern: Pattern | null; readonly router: Router };

/** An action with no parameters. It runs after the `after` stages that were added before it. */
interface Exact extends FoundRoute {
  readonly step: Step;
  readonly after: number;
}

/** The chain behind a MessageHandler. Exact names are looked up, so their number costs nothing. */
export class Router implements Routes {
  /** Actions that come after every stage, and only in the router that took the message: not in a mounted one. */
  readonly builtIn = new Map<string, Step>();
  /** Takes the subscriptions, after the stages that were added before it. */
  private topics: Exact | undefined = undefined;
  private readonly stages: Stage[] = [];
  private readonly exact = new Map<string, Exact>();
  private readonly errorSteps: ErrorStep[] = [];
  private readonly names = new Set<string>();
  /** Whether the last thing added is a guard, which then guards nothing. */
  private endsInGuard = false;

  get actions(): string[] {
    const mounted = this.stages.flatMap((stage) =>
      stage.kind === 'mount' ? stage.router.actions.map((name) => stage.prefix + name) : [],
    );
    return [...this.names, ...mounted];
  }

  addStep(kind: 'use' | 'guard', step: Step): void {
    this.add({ kind, step });
  }

  addMiddleware(middleware: Middleware): void {
    this.add({ kind: 'wrap', middleware });
  }

  addErrorStep(step: ErrorStep): void {
    this.errorSteps.push(step);
  }

  addAction(name: string, step: Step, givesResult: boolean): void {
    if (this.names.has(name)) throw misuse(`This handler has the action ${quote(name)} already`);
    if (hasParameters(name))
      this.add({ kind: 'pattern', pattern: new Pattern(name), step, route: { name, givesResult } });
    else this.exact.set(name, { name, step, after: this.stages.length, givesResult });
    this.endsInGuard = false;
    this.names.add(name);
  }

  addTopics(step: Step): void {
    if (this.topics !== undefined) throw misuse('This handler has its topics already: mount another for more');
    this.topics = { name: `${TOPIC_ACTION}:name`, step, after: this.stages.length, givesResult: true };
    this.endsInGuard = false;
  }

  /** A prefix ends at a slash, unless it ends in a separator of its own, as `users.` and `users:` do. */
  mount(prefix: string, router: Router): void {
    const literal = prefix === '' || /[.:]$/.test(prefix);
    const segments = prefix.replace(/\/$/, '');
    const pattern = literal ? null : new Pattern(segments);
    this.add({ kind: 'mount', prefix: literal ? prefix : `${segments}/`, pattern, router });
  }

  /** Throws if a guard, here or in a mounted router, has no step after it. */
  checkGuards(): void {
    if (this.endsInGuard)
      throw misuse('A guard has no step after it, so it guards nothing: add it before the actions that it is for');
    for (const stage of this.stages) if (stage.kind === 'mount') stage.router.checkGuards();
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

  private add(stage: Stage): void {
    this.stages.push(stage);
    this.endsInGuard = stage.kind === 'guard';
  }

  /** Returns what the step that ended the chain returned, or UNMATCHED, or a promise of either. */
  private run(message: Message, action: string): unknown {
    if (this.endsInGuard) this.checkGuards();
    return this.errorSteps.length === 0 ? this.runFrom(0, message, action) : this.runRecovering(message, action);
  }

  private runRecovering(message: Message, action: string): unknown {
    const recover = (error: unknown): unknown => this.recover(message, error);
    try {
      const result = this.runFrom(0, message, action);
      if (isPromiseLike(result)) return result.then((value) => (isError(value) ? recover(value) : value), recover);
      return isError(result) ? recover(result) : result;
    } catch (error) {
      return recover(error);
    }
  }

  private runFrom(start: number, message: Message, action: string): unknown {
    const exact = this.exactFor(action);
    const end = exact === undefined ? this.stages.length : exact.after;
    for (let i = start; i < end; i++) {
      const stage = this.stages[i];
      if (stage.kind === 'wrap') return this.wrap(stage.middleware, i + 1, message, action);
      const result =
        stage.kind === 'pattern' || stage.kind === 'mount'
          ? this.runMatching(stage, message, action)
          : stage.step(message);
      if (isPromiseLike(result)) return this.resumeAfter(result, i, message, action);
      if (!goesOn(stage, message, result)) return verdict(stage, message, result);
    }
    const step = exact?.step ?? (message.root === this ? this.builtIn.get(action) : undefined);
    return step === undefined ? UNMATCHED : step(message);
  }

  // Apart from `runFrom`, since a function that holds a closure allocates on every call.
  private resumeAfter(result: PromiseLike<unknown>, index: number, message: Message, action: string): unknown {
    const stage = this.stages[index];
    return result.then((value) =>
      goesOn(stage, message, value) ? this.runFrom(index + 1, message, action) : verdict(stage, message, value),
    );
  }

  private runMatching(stage: Extract<Stage, { kind: 'pattern' | 'mount' }>, message: Message, action: string): unknown {
    if (stage.kind === 'mount' && stage.pattern === null) {
      return action.startsWith(stage.prefix) ? stage.router.run(message, action.slice(stage.prefix.length)) : UNMATCHED;
    }
    const inherited = message.params;
    const match = stage.pattern?.match(action, inherited) ?? null;
    if (match === null || (stage.kind === 'pattern' && match.rest !== null)) return UNMATCHED;
    // A guard that let it through as a subscription must not find that a parameter took it for something else.
    if (message.action.slice(0, message.action.length - (match.rest?.length ?? 0)).includes(TOPIC_ACTION))
      return UNMATCHED;
    message.params = match.params;
    if (stage.kind === 'pattern') return stage.step(message);
    const leave = (result: unknown): unknown => {
      if (result === UNMATCHED) message.params = inherited;
      return result;
    };
    const result = stage.router.run(message, match.rest ?? '');
    return isPromiseLike(result) ? result.then(leave) : leave(result);
  }

  private wrap(middleware: Middleware, start: number, message: Message, action: string): unknown {
    const steps = (): unknown => this.runFrom(start, message, action);
    if (isTransparent(middleware)) return middleware(message, steps);
    return runMiddleware(middleware, message, steps, (code) => inPlaceOfAction(code, message));
  }

  /** The route that the action ends at if no step stops it on the way. It runs nothing. */
  find(action: string, isRoot = true): FoundRoute | undefined {
    const exact = this.exactFor(action);
    const end = exact === undefined ? this.stages.length : exact.after;
    for (let i = 0; i < end; i++) {
      const found = findIn(this.stages[i], action);
      if (found !== undefined) return found;
    }
    return exact ?? (isRoot && this.builtIn.has(action) ? { name: action, givesResult: false } : undefined);
  }

  private exactFor(action: string): Exact | undefined {
    return this.exact.get(action) ?? (action.startsWith(TOPIC_ACTION) ? this.topics : undefined);
  }

  /** Error steps run in order until one replies. One that throws passes its own error on. */
  private async recover(message: Message, thrown: unknown): Promise<void> {
    let error = thrown;
    let taken = false;
    const { replied } = message;
    for (const observer of message.call.observers ?? []) observer.onThrown(thrown);
    for (const step of this.errorSteps) {
      try {
        const code = await step(message, error as Error);
        if (typeof code === 'number') message.call.fastReply(checkCode(code));
        taken = true;
        if (message.replied !== replied) return;
        if (replied && !message.call.open) break;
      } catch (next) {
        error = next;
        taken = false;
      }
    }
    if (!taken) throw error;
    message.answerError(error);
  }
}

function findIn(stage: Stage, action: string): FoundRoute | undefined {
  if (stage.kind === 'pattern') {
    return stage.pattern.match(action, {})?.rest === null && !action.includes(TOPIC_ACTION) ? stage.route : undefined;
  }
  if (stage.kind !== 'mount') return undefined;
  const { prefix, pattern, router } = stage;
  const match =
    pattern?.match(action, {}) ??
    (pattern === null && action.startsWith(prefix) ? { rest: action.slice(prefix.length) } : null);
  const found = match === null ? undefined : router.find(match.rest ?? '', false);
  return (
    found && { name: match?.rest === null ? prefix.slice(0, -1) : prefix + found.name, givesResult: found.givesResult }
  );
}

function goesOn({ kind }: Stage, message: Message, result: unknown): boolean {
  if (kind === 'guard') return result === true && !message.replied;
  if (kind !== 'use') return result === UNMATCHED;
  if (message.replied || message.forwarded) return false;
  return result === undefined || !(typeof result === 'number' || isVerdict(result) || isError(result));
}

/** What a check gives. From a `use` step it is not trusted, since such a check also gives `undefined`, which goes on. */
const isVerdict = (result: unknown): boolean => typeof result === 'boolean' || result === null || result === '';

/** What the chain comes to when a stage ends it. */
function verdict({ kind }: Stage, message: Message, result: unknown): unknown {
  if (kind === 'guard') return message.replied ? undefined : refusal(message, result);
  if (kind !== 'use' || isError(result)) return result;
  if (message.replied || message.forwarded) return typeof result === 'number' ? result : undefined;
  if (typeof result === 'number') return inPlaceOfAction(result, message);
  if (result === false) return FastReply.Reject;
  return misuse(
    `A use step returned ${show(result)}, as if it decided who may pass: write handler.guard(step), or return nothing`,
  );
}

/** A guard that gives the user whom it has found refuses everyone, and its author would not see why. */
function refusal({ connection }: Message, result: unknown): FastReply {
  if (typeof result === 'object' && result !== null && !isError(result))
    reportError(connection, misuse('A guard gave an object, which refuses the caller: give true to let it pass'));
  return FastReply.Unauthorized;
}

/** To a caller, Accept would look like the result of a function that never ran. */
function inPlaceOfAction(code: number, message: Message): unknown {
  if (code !== FastReply.Accept || !message.root?.find(message.action)?.givesResult) return code;
  return misuse(
    `A step before ${quote(message.action)} returned 0, which accepts it without running it: return nothing to go on`,
  );
}
