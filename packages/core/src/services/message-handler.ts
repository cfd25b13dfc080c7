import { misuse } from '../errors.js';
import { BaseHandler } from '../message/base-handler.js';
import { msgpackCodec } from '../message/codec.js';
import type { Step } from '../message/router.js';
import { rpcAction } from '../message/rpc-handler.js';
import { HEALTH_ACTION, LIST_ACTION } from './built-in.js';
import { type Contract, methodsOf } from './contract.js';
import { type Implementation, methodAction } from './implementation.js';

/** A chain of steps that is itself a listener: `connection.on('message', handler)`. Steps run in order, sync or async. */
export class MessageHandler extends BaseHandler {
  /** Peers that ask are told it is healthy while this is true here and in every handler mounted on it. */
  healthy = true;
  private readonly mounted: MessageHandler[] = [];

  constructor() {
    super();
    this.addBuiltIn(HEALTH_ACTION, () => ({ healthy: this.allHealthy() }));
  }

  /** Adds a step that sees every message that gets this far. Returning a code, or replying, ends the chain. */
  override use(step: Step): this;
  /** Mounts a handler, which sees the actions under `prefix` without it. */
  override use(prefix: string, handler: BaseHandler): this;
  override use(first: Step | string, second?: BaseHandler): this {
    const added = second ?? first;
    if (added instanceof MessageHandler) this.mounted.push(added);
    return super.use(first as string, second as BaseHandler);
  }

  /** Serves the methods of a contract. */
  service<C extends Contract>(contract: C, implementation: Implementation<NoInfer<C>>): this {
    const steps = methodsOf(contract).map(({ key, action, method }) => {
      const run: unknown = implementation?.[key];
      if (typeof run !== 'function') throw misuse(`The implementation of ${contract.name} lacks the method ${key}`);
      return { action, step: methodAction(method, run.bind(implementation)) };
    });
    for (const { action, step } of steps) this.action(action, step);
    return this;
  }

  /** Lets peers ask for the names of the actions, with `listActions` or `sockety describe`. */
  exposeActions(): this {
    this.addBuiltIn(LIST_ACTION, () => this.actions);
    return this;
  }

  private addBuiltIn(action: string, answer: () => unknown): void {
    this.router.builtIn.set(action, rpcAction(answer, msgpackCodec));
  }

  private allHealthy(): boolean {
    return this.healthy && this.mounted.every((handler) => handler.allHealthy());
  }
}
