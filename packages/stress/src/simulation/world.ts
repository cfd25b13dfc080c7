import { type Message, MessageHandler, SocketyError, Uuid } from 'sockety';
import { Random } from '../random.js';
import { Clock } from './clock.js';
import { Exchange } from './exchange.js';
import { type Endpoint, Hop } from './hop.js';
import { connectionMaker, installClock, type LinkedConnection, type Side } from './internals.js';
import { type Errand, InjectedError, Ledger, Outcome, stackOf } from './ledger.js';
import { type Disruption, type EndPlan, isExchange, type Plan } from './plan.js';
import { ServiceCall } from './service-call.js';
import type { Filter } from './socket.js';

/** Virtual milliseconds, well past every timeout that could still settle a promise. */
const PATIENCE = 600_000;

/** Real connections on a simulated network, carrying out a plan. Only one world can run at a time. */
export class World {
  readonly clock = new Clock();
  readonly ledger = new Ledger();
  readonly errands: Errand[];
  /** The errands whose message each side received, in order. */
  readonly delivered: Record<Side, Errand[]> = { client: [], server: [] };
  /** From the client to the server: one, or two with a relay. */
  readonly hops: Hop[];
  readonly ends: Record<Side, LinkedConnection>;
  /** Whether an end was closed while it was connecting, which the other takes for a failure. */
  closedEarly = false;
  private readonly lifecycle = new Outcome('the connection', this.ledger);

  /** `filters` see what the client and the server write. */
  constructor(
    readonly plan: Plan,
    random: Random,
    filters: Partial<Record<Side, Filter>> = {},
  ) {
    const { clock, ledger } = this;
    const ids = new Random(random.uint32());
    installClock(clock.forLibrary());
    Uuid.random = () => new Uuid(ids.uint32() | 0, ids.uint32() | 0, ids.uint32() | 0, ids.uint32() | 0);

    const path = [
      this.endpoint(plan.client, filters.client),
      ...(plan.relay === null ? [] : [this.endpoint(plan.relay)]),
      this.endpoint(plan.server, filters.server),
    ];
    this.hops = path.slice(1).map((server, i) => new Hop(clock, random, plan, { client: path[i], server }));
    this.ends = { client: this.hopOf('client').ends.client, server: this.hopOf('server').ends.server };
    this.serve('client');
    this.serve('server');
    if (plan.relay !== null) {
      const [near, far] = [this.hops[0].ends.server, this.hops[1].ends.client];
      this.relay(near, far);
      this.relay(far, near);
    }

    this.errands = plan.errands.map((errand, index) =>
      isExchange(errand) ? new Exchange(index, errand, clock, ledger) : new ServiceCall(index, errand, clock, ledger),
    );
    for (const at of new Set(plan.errands.map((errand) => errand.at))) clock.after(at, () => this.startAll(at));
    for (const disruption of plan.disruptions) {
      if ('at' in disruption.when) clock.after(disruption.when.at, () => this.disrupt(disruption));
    }
  }

  /** Runs until nothing is under way, and returns false if that never happens. */
  async settle(patience: number = PATIENCE): Promise<boolean> {
    const { clock, ledger, hops } = this;
    const idle = (): boolean => ledger.pending.size === 0 && hops.every((hop) => hop.idle) && clock.quiet;
    const onUncaught = (error: unknown): void => void ledger.crashes.push(`uncaught: ${stackOf(error)}`);
    process.on('uncaughtException', onUncaught);
    const settled = await clock.runUntil(idle, patience);
    process.off('uncaughtException', onUncaught);
    return settled;
  }

  disrupt({ kind, side }: Omit<Disruption, 'when'>): void {
    const socket = this.hopOf(side).sockets[side];
    this.closedEarly ||= this.ends[side].state === 'connecting';
    if (kind === 'close') void this.lifecycle.track(`closing the ${side}`, () => this.ends[side].close());
    else if (kind === 'destroy') this.ends[side].destroy();
    else if (kind === 'reset') socket.reset();
    else socket.muted = socket.other.muted = true;
  }

  private hopOf(side: Side): Hop {
    return this.hops[side === 'client' ? 0 : this.hops.length - 1];
  }

  private endpoint({ limits, wire }: EndPlan, filter: Filter = (bytes) => bytes): Endpoint {
    const { authenticationDelay: delay } = this.plan;
    const authenticate = delay === null ? undefined : () => this.clock.sleep(delay).then(() => 'anyone');
    return { wire, filter, connect: connectionMaker(limits, authenticate) };
  }

  private serve(side: Side): void {
    const { clock, plan, lifecycle } = this;
    const { pingAt } = plan[side];
    const connection = this.ends[side];
    const listener = (message: Message): unknown => this.onMessage(side, message);
    const routed = plan.listener === 'routed' ? new MessageHandler().action(':index', listener).use(listener) : null;
    connection.on('message', (message) => {
      // A service has a MessageHandler of its own.
      if (message.action.includes('/')) return listener(message);
      const result = (routed ?? listener)(message);
      return plan.listener === 'detached' ? undefined : result;
    });
    this.watch(side, connection);
    if (pingAt !== null) clock.after(pingAt, () => lifecycle.track(`a ping from the ${side}`, () => connection.ping()));
  }

  private relay(from: LinkedConnection, to: LinkedConnection): void {
    from.on('message', (message) => message.forward(to));
    from.on('close', () => {
      this.closedEarly ||= to.state === 'connecting';
      return this.lifecycle.track('closing the relay', () => to.close());
    });
    this.watch('relay', from);
  }

  private watch(name: string, connection: LinkedConnection): void {
    const { crashes } = this.ledger;
    connection.on('error', (error) => {
      if (error instanceof InjectedError) return;
      if (!(error instanceof SocketyError)) crashes.push(`the ${name} reported ${stackOf(error)}`);
      else if (error.code === 'INTERNAL_ERROR' && error.cause !== undefined)
        crashes.push(`the ${name} failed: ${stackOf(error.cause)}`);
    });
    void this.lifecycle.track(`opening the ${name}`, () => connection.ready());
  }

  private startAll(at: number): void {
    for (const errand of this.errands) if (errand.plan.at === at) errand.start(this.ends[errand.plan.from]);
  }

  private onMessage(side: Side, message: Message): unknown {
    const errand = this.errands[Number.parseInt(message.action, 10)];
    if (errand === undefined) {
      this.ledger.mismatches.push(`the ${side} received the unknown action ${JSON.stringify(message.action)}`);
      return this.lifecycle.track('refusing a message', () => message.reject());
    }
    // Later messages are the calls that its handler has set off.
    if (errand.outcome.handled) return errand.handle(message);
    const count = this.delivered[side].push(errand);
    for (const disruption of this.plan.disruptions) {
      const { when } = disruption;
      if (disruption.side === side && 'inMessage' in when && when.inMessage === count) this.disrupt(disruption);
    }
    return errand.handle(message);
  }
}
