import type { Message } from '../connection/message.js';
import { misuse } from '../errors.js';
import { checkOptionNames } from '../option-names.js';
import { LIST_ACTION } from '../rpc/built-in.js';
import { type Contract, methodsOf } from '../rpc/contract.js';
import { type Implementation, methodAction } from '../rpc/implementation.js';
import { type RpcHandler, rpcAction } from '../rpc/rpc-handler.js';
import { HEALTH_ACTION } from '../session/health.js';
import { brand } from '../support/brand.js';
import { Topics } from '../topics/topics.js';
import { type Codec, checkCodec, msgpackCodec } from '../values/codec.js';
import type { Middleware } from './middleware.js';
import { type ErrorStep, type Guard, Router, type Step } from './router.js';

export interface RpcOptions<Input, Output> {
  /** MessagePack by default. The caller must use the same format. */
  readonly codec?: Codec<Output, Input> | Codec | undefined;
}

/** In other libraries further arguments are further steps, so ignoring them could skip a check. */
function refuseMore(method: string, more: readonly unknown[]): void {
  if (more.some((each) => each !== undefined))
    throw misuse(`MessageHandler's ${method}() was given too many arguments: add each step by a call of its own`);
}

function checkFunction<Value>(value: Value, method: string, more: readonly unknown[] = []): Value {
  refuseMore(method, more);
  if (typeof value === 'function') return value;
  throw misuse(`MessageHandler's ${method}() needs a function, not ${typeof value}`);
}

// The constructor returns a function, so that an instance is itself a listener.
function Listener(this: { router: Router }): unknown {
  const router = new Router();
  const listener = (message: Message): void => router.handle(message);
  return Object.assign(Object.setPrototypeOf(listener, new.target.prototype), { router });
}
Object.setPrototypeOf(Listener.prototype, Function.prototype);

/** A chain of steps that is itself a listener: `connection.on('message', handler)`. Steps run in order, sync or async. */
export class MessageHandler extends (Listener as unknown as new () => (message: Message) => void) {
  /** @internal */
  declare readonly router: Router;
  /** Peers that ask are told it is healthy while this is true here and in every handler mounted on it. */
  healthy = true;
  private readonly mounted: MessageHandler[] = [];

  constructor(...nothing: []) {
    super();
    refuseMore('constructor', nothing);
    this.addBuiltIn(HEALTH_ACTION, () => ({ healthy: this.allHealthy() }));
  }

  /** The names of its actions, and of those of the handlers mounted on it. */
  get actions(): string[] {
    return this.router.actions;
  }

  /** Adds a step that sees every message that gets this far. Returning a code, or replying, ends the chain. To authorize, use `guard`. */
  use(step: Step): this;
  /** Mounts a handler, which sees the actions under `prefix` without it. */
  use(prefix: string, handler: MessageHandler): this;
  use(first: Step | string, second?: MessageHandler, ...more: never[]): this {
    refuseMore('use', typeof first === 'string' ? more : [second, ...more]);
    const [prefix, handler] = typeof first === 'string' ? [first, second] : ['', first];
    if (handler instanceof MessageHandler) {
      this.router.mount(prefix, handler.router);
      this.mounted.push(handler);
    } else if (typeof first === 'string') throw misuse('use(prefix, handler) needs a MessageHandler to mount');
    else this.router.addStep('use', checkFunction(first, 'use'));
    return this;
  }

  /** Lets a message go on to the steps after it only if `check` gives exactly `true`. Otherwise its caller gets Unauthorized. */
  guard(check: Guard, ...more: never[]): this {
    if (check instanceof MessageHandler) throw misuse('guard() takes a function that gives true or false');
    this.router.addStep('guard', checkFunction(check, 'guard', more));
    return this;
  }

  /** Adds middleware around the steps after it, to time them, catch their errors or give them a context. */
  wrap(middleware: Middleware, ...more: never[]): this {
    this.router.addMiddleware(checkFunction(middleware, 'wrap', more));
    return this;
  }

  /** Ends the chain for this action, which may hold parameters: `users/:id`. A returned number is the fast reply. */
  action(name: string, step: Step, ...more: never[]): this {
    return this.addAction(name, checkFunction(step, 'action', more), false);
  }

  /** Serves `connection.call`: the payload is the input, and the returned value is the response. */
  rpc<Input = unknown, Output = unknown>(
    name: string,
    handler: RpcHandler<Input, Output>,
    options: RpcOptions<Input, Output> = {},
  ): this {
    const { codec = msgpackCodec } = checkOptionNames(options, ['codec'], 'rpc');
    return this.addAction(
      name,
      rpcAction(checkFunction(handler, 'rpc'), checkCodec(codec, 'codec', 'encode', 'decode')),
      true,
    );
  }

  /** Takes what a step threw. If it makes no reply, the caller is answered as if there were no error step. */
  error(step: ErrorStep, ...more: never[]): this {
    this.router.addErrorStep(checkFunction(step, 'error', more));
    return this;
  }

  /** Serves the methods of a contract. */
  service<C extends Contract>(contract: C, implementation: Implementation<NoInfer<C>>, ...more: never[]): this {
    refuseMore('service', more);
    const steps = methodsOf(contract).map(({ key, action, method }) => {
      const run: unknown = implementation?.[key];
      if (typeof run !== 'function') throw misuse(`The implementation of ${contract.name} lacks the method ${key}`);
      return { action, step: methodAction(method, run.bind(implementation)) };
    });
    for (const { action, step } of steps) this.addAction(action, step, true);
    return this;
  }

  /** Lets peers subscribe to these topics. The guards before it see each subscription, with its name as `message.topic`. */
  topics(topics: Topics<object>, ...more: never[]): this {
    refuseMore('topics', more);
    if (!(topics instanceof Topics)) throw misuse('topics() takes the result of new Topics()');
    this.router.addTopics((message) => topics.serve(message));
    return this;
  }

  /** Lets peers ask for the names of the actions, with `listActions` or `sockety describe`. */
  exposeActions(): this {
    this.addBuiltIn(LIST_ACTION, () => this.actions);
    return this;
  }

  private addAction(name: string, step: Step, givesResult: boolean): this {
    if (typeof name !== 'string') throw misuse(`An action is a string, not ${typeof name}`);
    this.router.addAction(name, step, givesResult);
    return this;
  }

  private addBuiltIn(action: string, answer: () => unknown): void {
    this.router.builtIn.set(action, rpcAction(answer, msgpackCodec));
  }

  private allHealthy(): boolean {
    return this.healthy && this.mounted.every((handler) => handler.allHealthy());
  }
}

brand(MessageHandler, 'MessageHandler');
