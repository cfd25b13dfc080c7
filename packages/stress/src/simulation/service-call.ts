import { once } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import {
  type CallContext,
  type Connection,
  type Contract,
  createClient,
  Draft,
  defineService,
  type Message,
  MessageHandler,
  Method,
  RemoteError,
  SocketyError,
} from 'sockety';
import type { Clock } from './clock.js';
import { CONTENT } from './content.js';
import { deadlineOf } from './internals.js';
import { type Errand, expectSame, InjectedError, type Ledger, Mismatch, Outcome } from './ledger.js';
import type { ServiceCallPlan } from './plan.js';

/** The library reads the clock only after every few handlers, each of which computes for up to 5 ms here. */
const MAX_TURN = 40;

const METHODS = {
  note: Method.unary<unknown, void>(),
  value: Method.unary<unknown, unknown>(),
  download: Method.serverStream<unknown, unknown>(),
  subscription: Method.serverStream<unknown, unknown>(),
  upload: Method.clientStream<unknown, unknown>(),
  duplex: Method.duplex<unknown, unknown>(),
};

/** A call of a contract's method: values with shapes, streams of items, handlers that take time, and calls back. */
export class ServiceCall implements Errand {
  readonly outcome: Outcome;
  private readonly contract: Contract<typeof METHODS>;
  private handler: MessageHandler | null = null;
  /** The calls that its handlers have made so far. */
  private depth = 0;

  constructor(
    readonly index: number,
    readonly plan: ServiceCallPlan,
    private readonly clock: Clock,
    private readonly ledger: Ledger,
  ) {
    this.outcome = new Outcome(`call ${index} (${plan.method})`, ledger);
    this.contract = defineService(String(index), METHODS);
  }

  start(connection: Connection): void {
    this.outcome.trackRequest(() => this.ask(connection));
  }

  handle(message: Message): unknown {
    const { clock, plan, outcome } = this;
    if (message.expectsResponse && (deadlineOf(message) ?? Number.POSITIVE_INFINITY) + MAX_TURN < clock.now)
      this.ledger.mismatches.push(`${outcome.name} started after its deadline`);
    outcome.handled = true;
    clock.compute(plan.computes);
    this.handler ??= new MessageHandler().service(this.contract, {
      note: (input) => this.work(input),
      value: (input, context) => this.follow(this.answer(input, context)),
      download: (input) => this.work(input).then(() => this.items('handler')),
      subscription: (_input, context) => this.subscribe(context),
      upload: (items) => this.drain(items, 'handler').then(() => this.valueAt(0)),
      duplex: (items) => this.echo(items),
    });
    return this.handler(message);
  }

  private async ask(connection: Connection): Promise<void> {
    const { method, timeout, quits } = this.plan;
    const client = createClient(this.contract, connection);
    const input = this.valueAt(0);
    if (method === 'note') return connection.pass(Draft.for(`${this.index}/note`).msgpack(input)(), { timeout });
    if (method === 'value') {
      const controller = new AbortController();
      if (quits?.who === 'caller') this.clock.after(this.plan.waits, () => controller.abort(null));
      const options = { timeout, signal: quits && controller.signal };
      return this.check(await client.value(input, options), 0);
    }
    if (method === 'upload') return this.check(await client.upload(this.items('caller'), { timeout }), 0);
    const output =
      method === 'duplex' ? client.duplex(this.items(null), { timeout }) : client[method](input, { timeout });
    await this.drain(output, 'caller');
  }

  /** Its keys differ from call to call and from item to item, so new shapes keep coming. */
  private valueAt(position: number): unknown {
    const { index } = this;
    const rows = [position, index].map((id) => ({ id, [`column ${position % 3}`]: 'é' }));
    return { rows, [`key ${index % 5}`]: CONTENT.subarray(position, position + this.plan.size) };
  }

  private check(value: unknown, position: number): void {
    if (!isDeepStrictEqual(value, this.valueAt(position))) throw new Mismatch(`value ${position} is not the one sent`);
  }

  /** A handler's errors go to the library, so a mismatch has to be noted on the way. */
  private checkInput(value: unknown, position: number): void {
    void this.outcome.track('the handler', async () => this.check(value, position));
  }

  /** It can outlast the first caller, and the run waits for it. */
  private follow(answer: Promise<unknown>): Promise<unknown> {
    void this.outcome.track('the handler', () => Promise.allSettled([answer]));
    return answer;
  }

  private quitsAt(who: string | null, position: number): boolean {
    const { quits } = this.plan;
    return quits?.who === who && quits.at === position;
  }

  private async work(input: unknown): Promise<void> {
    this.ledger.started.add(this);
    this.checkInput(input, 0);
    if (this.plan.waits > 0) await this.clock.sleep(this.plan.waits);
  }

  private async answer(input: unknown, context: CallContext): Promise<unknown> {
    await this.work(input);
    if (this.quitsAt('handler', 0)) throw new InjectedError();
    if (this.depth === this.plan.depth) return input;
    this.depth++;
    try {
      return await createClient(this.contract, context.message.connection).value(input, { parent: context });
    } catch (error) {
      throw error instanceof SocketyError ? new RemoteError(error.code, error.message) : error;
    }
  }

  private async *items(who: 'caller' | 'handler' | null): AsyncGenerator<unknown> {
    for (let position = 0; ; position++) {
      if (this.quitsAt(who, position)) throw new InjectedError();
      if (position === this.plan.items) return;
      if (position % 2 === 1 && this.plan.waits > 0) await this.clock.sleep(this.plan.waits);
      yield this.valueAt(position);
    }
  }

  private async *subscribe({ draining, signal }: CallContext): AsyncGenerator<unknown> {
    yield* this.items('handler');
    if (!draining.aborted) await once(draining, 'abort', { signal });
  }

  private async *echo(items: AsyncIterable<unknown>): AsyncGenerator<unknown> {
    let position = 0;
    for await (const item of items) {
      if (this.quitsAt('handler', position++)) throw new InjectedError();
      yield item;
    }
  }

  private async drain(items: AsyncIterable<unknown>, who: 'caller' | 'handler'): Promise<void> {
    let position = 0;
    for await (const item of items) {
      if (this.quitsAt(who, position)) return;
      this.checkInput(item, position++);
    }
    void this.outcome.track(`the ${who}`, async () => expectSame('the number of items', position, this.plan.items));
  }
}
