// How telemetry learns more than the public API tells. The symbols are shared by all copies of the package.

/** The key of an option that is given the call which the options make. */
export const ON_CALL: unique symbol = Symbol.for('sockety.onCall');

export interface SentCall<Connection> {
  /** That of its latest attempt. */
  readonly connection: Connection | null;
  /** Its first reply: a code, a response, or null. */
  readonly first: unknown;
}

export interface Observed<Connection> {
  [ON_CALL]?: (call: SentCall<Connection>) => void;
}

const TRANSPARENT = Symbol.for('sockety.transparent');

/** Middleware that calls `next` once and returns what that gives, unread. It needs no promise around the steps. */
export type Transparent = (message: never, next: () => unknown) => unknown;

export function transparent<Step extends Transparent>(middleware: Step): Step {
  return Object.assign(middleware, { [TRANSPARENT]: true });
}

export function isTransparent<Message>(
  middleware: (message: Message, next: never) => unknown,
): middleware is (message: Message, next: () => unknown) => unknown {
  return TRANSPARENT in middleware;
}
