import { misuse } from '../errors.js';
import { type Codec, msgpackCodec } from './codec.js';
import type { Message } from './message.js';
import { type ErrorStep, type Middleware, Router, type Step } from './router.js';
import { type RpcHandler, rpcAction } from './rpc-handler.js';

export interface RpcOptions<Input, Output> {
  /** MessagePack by default. The caller must use the same format. */
  readonly codec?: Codec<Output, Input> | Codec;
}

function checkFunction<Value>(value: Value, method: string): Value {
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

/** The messaging half of MessageHandler, which the services layer completes. */
export class BaseHandler extends (Listener as unknown as new () => (message: Message) => void) {
  /** @internal */
  declare readonly router: Router;

  /** The names of its actions, and of those of the handlers mounted on it. */
  get actions(): string[] {
    return this.router.actions;
  }

  /** Adds a step that sees every message that gets this far. Returning a code, or replying, ends the chain. */
  use(step: Step): this;
  /** Mounts a handler, which sees the actions under `prefix` without it. */
  use(prefix: string, handler: BaseHandler): this;
  use(first: Step | string, second?: BaseHandler): this {
    const [prefix, handler] = typeof first === 'string' ? [first, second] : ['', first];
    if (handler instanceof BaseHandler) this.router.mount(prefix, handler.router);
    else if (typeof first === 'string') throw misuse('use(prefix, handler) needs a MessageHandler to mount');
    else this.router.addStep(checkFunction(first, 'use'));
    return this;
  }

  /** Adds middleware around the steps after it, to time them, catch their errors or give them a context. */
  wrap(middleware: Middleware): this {
    this.router.addMiddleware(checkFunction(middleware, 'wrap'));
    return this;
  }

  /** Ends the chain for this action, which may hold parameters: `users/:id`. A returned number is the fast reply. */
  action(name: string, step: Step): this {
    if (typeof name !== 'string') throw misuse(`An action is a string, not ${typeof name}`);
    this.router.addAction(name, checkFunction(step, 'action'));
    return this;
  }

  /** Serves `connection.call`: the payload is the input, and the returned value is the response. */
  rpc<Input = unknown, Output = unknown>(
    name: string,
    handler: RpcHandler<Input, Output>,
    options?: RpcOptions<Input, Output>,
  ): this {
    return this.action(name, rpcAction(checkFunction(handler, 'rpc'), options?.codec ?? msgpackCodec));
  }

  /** Takes what a step threw. If it makes no reply, the caller is answered as if there were no error step. */
  error(step: ErrorStep): this {
    this.router.addErrorStep(checkFunction(step, 'error'));
    return this;
  }
}
