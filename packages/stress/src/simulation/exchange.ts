import {
  type Codec,
  type Connection,
  Draft,
  type Message,
  RemoteError,
  type Request,
  type Response,
  type SendOptions,
  SocketyError,
} from 'sockety';
import { Bodies, bytesOf, PartCheck } from './bodies.js';
import type { Clock } from './clock.js';
import { type Errand, expectSame, InjectedError, type Ledger, Mismatch, Outcome } from './ledger.js';
import type { ExchangePlan } from './plan.js';

const RAW: Codec<Buffer> = { encode: (bytes) => bytes, decode: (bytes) => bytes };

/** Past `unreadTimeout` for the parts of each response in turn, and then for the request. */
const FORGETTING_TIME = 180_000;

/** A message and its replies, as bytes. */
export class Exchange implements Errand {
  readonly outcome: Outcome;
  private readonly bodies: Bodies;
  private readonly action: string;

  constructor(
    readonly index: number,
    readonly plan: ExchangePlan,
    private readonly clock: Clock,
    ledger: Ledger,
  ) {
    this.action = String(index);
    this.outcome = new Outcome(`exchange ${index} (${plan.method})`, ledger);
    this.bodies = new Bodies(clock, this.outcome);
  }

  start(connection: Connection): void {
    this.outcome.trackRequest(() => this.ask(connection));
  }

  handle(message: Message): Promise<void> {
    const { plan, outcome } = this;
    const twice = outcome.handled;
    outcome.handled = true;
    if (plan.throws === 'at once') throw new InjectedError();
    const work = outcome.track('the handler', async () => {
      if (twice) throw new Mismatch('it was delivered twice');
      const { signal } = message;
      if (plan.repliesFirst) this.reply(message);
      await this.bodies.read('the request', message, plan.request);
      if (!plan.repliesFirst) {
        this.reply(message);
        if (message.expectsResponse) signal.throwIfAborted();
      }
      expectSame('the metadata', message.metadata.action, plan.hasMetadata ? this.action : undefined);
      expectSame('expectsResponse', message.expectsResponse, plan.method !== 'pass');
    });
    return plan.throws === undefined ? work : work.then(() => Promise.reject(new InjectedError()));
  }

  private async ask(connection: Connection): Promise<void> {
    const { plan, bodies, action } = this;
    const { method, request: body, interruption } = plan;
    const options = this.options();
    if (method === 'call') {
      const result = await connection.call<Buffer>(action, bytesOf(body.payload), { ...options, codec: RAW });
      expectSame('the result being bytes', Buffer.isBuffer(result), true);
      new PartCheck(plan.responses[0].payload).add(result).end();
      return;
    }
    const draft = Draft.for(action).data().files();
    if (method === 'pass') return connection.pass(draft(bodies.parts(body)), options);

    const request: Request = connection.send((body.stream ? draft.stream() : draft)(bodies.parts(body)), options);
    void this.outcome.track('sending the request', () => request.sent());
    bodies.write('the request', request.stream, body.stream);
    if (interruption?.by === 'cancel') this.interrupt(interruption.after, () => request.cancel());
    if (interruption?.by === 'release') this.interrupt(interruption.after, () => request.release());
    if (method === 'responses') await this.takeAll(request);
    else if (method === 'release') await this.takeFirst(request);
    else if (method === 'forget') await this.clock.sleep(FORGETTING_TIME);
    else {
      if (plan.askDelay > 0) await this.clock.sleep(plan.askDelay);
      this.take(await request.response(), 0);
    }
  }

  /** With no delay, it strikes within the same tick. */
  private interrupt(delay: number, strike: () => void): void {
    if (delay === 0) strike();
    else this.clock.after(delay, strike);
  }

  private options(): SendOptions | undefined {
    const { interruption, hasMetadata } = this.plan;
    const options = hasMetadata ? { metadata: { action: this.action } } : undefined;
    if (interruption?.by === 'timeout') return { ...options, timeout: interruption.after };
    if (interruption?.by !== 'signal') return options;
    const controller = new AbortController();
    this.interrupt(interruption.after, () => controller.abort(null));
    return { ...options, signal: controller.signal };
  }

  private async takeAll(request: Request): Promise<void> {
    const { interruption, responses, ending } = this.plan;
    const replies = request.responses();
    const leaves = interruption?.by === 'leaving';
    if (leaves) this.interrupt(interruption.after, () => replies.return?.());
    let count = 0;
    for await (const reply of replies) this.take(reply, count++);
    if (leaves || interruption?.by === 'release') return;
    expectSame('the number of replies', count, responses.length + (ending === 'last' ? 0 : 1));
  }

  private async takeFirst(request: Request): Promise<void> {
    let count = 0;
    for await (const reply of request.responses()) {
      request.release();
      expectSame('the number of replies after release()', count, 0);
      this.take(reply, count++);
    }
  }

  private take(reply: Response | number, index: number): void {
    const { responses, ending } = this.plan;
    if (typeof reply === 'number') {
      // Toward a base peer, an error becomes a code.
      if (reply >= 1 && reply <= 5) throw new SocketyError('REJECTED', `Fast reply ${reply}`);
      expectSame('the number of responses before the fast reply', index, responses.length);
      expectSame('the fast reply', reply, ending);
    } else if (index < responses.length) void this.bodies.read(`response ${index}`, reply, responses[index]);
    else throw new Mismatch(`response ${index} was never sent`);
  }

  private reply(message: Message): void {
    const { responses, ending, throws } = this.plan;
    if (throws === 'before it replies') return;
    const leavesOpen = throws === 'with its streams open';
    for (const [index, body] of responses.entries()) {
      const last = ending === 'last' && index === responses.length - 1;
      const sending = message.respond(this.bodies.parts(body), body.stream !== null, { last });
      void this.outcome.track(`sending response ${index}`, () => sending.sent());
      this.bodies.write(`response ${index}`, sending.stream, body.stream, !leavesOpen);
    }
    if (leavesOpen) return;
    if (ending === 'error') message.fail(new RemoteError('PLANNED', 'The plan says so'));
    else if (typeof ending === 'number')
      void this.outcome.track('sending the fast reply', () => message.fastReply(ending));
  }
}
