import { type Message, MessageHandler, SocketyError, Uuid } from 'sockety';
import { Random } from '../random.js';
import { Clock } from './clock.js';
import { Exchange } from './exchange.js';
import { createConnection, EXTENDED_OPENING, installClock, type LinkedConnection, type Side } from './internals.js';
import { Ledger, Outcome, stackOf } from './ledger.js';
import type { Disruption, Plan } from './plan.js';
import { type Filter, Socket } from './socket.js';

/** Virtual milliseconds, well past every timeout that could still settle a promise. */
const PATIENCE = 600_000;

const unchanged: Filter = (bytes) => bytes;

/** Replaces a session's opening with the plain header of a base peer, and passes the result on. */
function asBasePeer(channels: number, next: Filter): Filter {
  let opened = false;
  return (bytes) => {
    if (opened) return next(bytes);
    opened = true;
    const header = channels < 256 ? [0xe1, channels] : [0xe3];
    return next(Buffer.concat([Buffer.from(header), bytes.subarray(EXTENDED_OPENING.length)]));
  };
}

/** Two real connections on a simulated network, carrying out a plan. Only one world can run at a time. */
export class World {
  readonly clock = new Clock();
  readonly ledger = new Ledger();
  readonly exchanges: Exchange[];
  /** The exchanges whose message each side received, in order. */
  readonly delivered: Record<Side, Exchange[]> = { client: [], server: [] };
  readonly ends: Record<Side, LinkedConnection>;
  /** Whether an end was closed while it was connecting, which the other takes for a failure. */
  closedEarly = false;
  private readonly sockets: Record<Side, Socket>;
  private readonly lifecycle = new Outcome('the connection', this.ledger);

  constructor(
    readonly plan: Plan,
    random: Random,
    filters: Record<Side, Filter> = { client: unchanged, server: unchanged },
  ) {
    const { clock } = this;
    const { baseChannels } = plan;
    const ids = new Random(random.uint32());
    installClock(clock.forLibrary());
    Uuid.random = () => new Uuid(ids.uint32() | 0, ids.uint32() | 0, ids.uint32() | 0, ids.uint32() | 0);

    const socket = (side: Side): Socket =>
      new Socket(
        clock,
        random,
        plan[side].wire,
        baseChannels ? asBasePeer(baseChannels, filters[side]) : filters[side],
      );
    this.sockets = { client: socket('client'), server: socket('server') };
    this.sockets.client.other = this.sockets.server;
    this.sockets.server.other = this.sockets.client;
    this.ends = { client: this.connect('client'), server: this.connect('server') };

    this.exchanges = plan.exchanges.map((exchange, index) => new Exchange(index, exchange, clock, this.ledger));
    for (const at of new Set(plan.exchanges.map((exchange) => exchange.at))) clock.after(at, () => this.startAll(at));
    for (const disruption of plan.disruptions) {
      if ('at' in disruption.when) clock.after(disruption.when.at, () => this.disrupt(disruption));
    }
  }

  /** Runs until nothing is under way, and returns false if that never happens. */
  async settle(patience: number = PATIENCE): Promise<boolean> {
    const { clock, ledger, sockets } = this;
    const idle = (): boolean => ledger.pending.size === 0 && sockets.client.idle && sockets.server.idle && clock.quiet;
    const onUncaught = (error: unknown): void => void ledger.crashes.push(`uncaught: ${stackOf(error)}`);
    process.on('uncaughtException', onUncaught);
    const settled = await clock.runUntil(idle, patience);
    process.off('uncaughtException', onUncaught);
    return settled;
  }

  disrupt({ kind, side }: Omit<Disruption, 'when'>): void {
    const socket = this.sockets[side];
    this.closedEarly ||= this.ends[side].state === 'connecting';
    if (kind === 'close') void this.lifecycle.track(`closing the ${side}`, () => this.ends[side].close());
    else if (kind === 'destroy') this.ends[side].destroy();
    else if (kind === 'reset') socket.reset();
    else socket.muted = socket.other.muted = true;
  }

  private connect(side: Side): LinkedConnection {
    const { clock, plan, lifecycle } = this;
    const { limits, pingAt } = plan[side];
    const { authenticationDelay: delay } = plan;
    const authenticate = delay === null ? undefined : () => clock.sleep(delay).then(() => 'anyone');
    const connection = createConnection(side, this.sockets[side], limits, authenticate);
    const listener = (message: Message): Promise<void> => this.onMessage(side, message);
    if (plan.listener === 'routed')
      connection.on('message', new MessageHandler().action(':index', listener).use(listener));
    else connection.on('message', plan.listener === 'async' ? listener : (message) => void listener(message));
    connection.on('error', (error) => {
      if (!(error instanceof SocketyError)) this.ledger.crashes.push(`the ${side} reported ${stackOf(error)}`);
      else if (error.code === 'INTERNAL_ERROR') this.ledger.crashes.push(`the ${side} failed: ${stackOf(error.cause)}`);
    });
    void lifecycle.track(`opening the ${side}`, () => connection.ready());
    if (pingAt !== null) clock.after(pingAt, () => lifecycle.track(`a ping from the ${side}`, () => connection.ping()));
    return connection;
  }

  private startAll(at: number): void {
    for (const exchange of this.exchanges) if (exchange.plan.at === at) exchange.start(this.ends[exchange.plan.from]);
  }

  private onMessage(side: Side, message: Message): Promise<void> {
    const exchange = this.exchanges[Number(message.action)];
    if (exchange === undefined) {
      this.ledger.mismatches.push(`the ${side} received the unknown action ${JSON.stringify(message.action)}`);
      return this.lifecycle.track('refusing a message', () => message.reject());
    }
    const count = this.delivered[side].push(exchange);
    for (const disruption of this.plan.disruptions) {
      const { when } = disruption;
      if (disruption.side === side && 'inMessage' in when && when.inMessage === count) this.disrupt(disruption);
    }
    return exchange.handle(message);
  }
}
