import { FastReply } from 'sockety';
import type { Random } from '../random.js';
import { CONTENT } from './content.js';
import { BYTE_BUDGET, EARLY_BYTES, MAX_CHANNELS, MAX_COPIED, MESSAGE_BUDGET, type Side } from './internals.js';
import { harshLimits, safeLimits } from './limits.js';
import {
  type BodyPlan,
  bodiesOf,
  type Disruption,
  type EndPlan,
  type ExchangePlan,
  isExchange,
  type PartPlan,
  type Plan,
  partsOf,
  type ServiceCallPlan,
} from './plan.js';

const KiB = 1024;
export const LONGEST_TIMEOUT = 300;
const SIDES: readonly Side[] = ['client', 'server'];

/** Sizes at which the core or the encoding changes its ways. */
const SMALL_EDGES = [256, MAX_COPIED / 4, MAX_COPIED];
const LARGE_EDGES = [32 * KiB, 64 * KiB, 64 * KiB, EARLY_BYTES, EARLY_BYTES, 512 * KiB, 1024 * KiB];

/** Most runs are small, and so quick. The rare ones use up a budget. */
type Scale = 'small' | 'overload' | 'large' | 'past the byte budget' | 'many responses' | 'past the message budget';

/** Draws the plan of one run. */
export class Planner {
  private readonly scale: Scale;
  private readonly baseChannels: number | null;
  private readonly version: Plan['version'];
  private readonly relayed: boolean;
  private readonly listener: Plan['listener'];
  private readonly maxDelay: number;
  private readonly faultRate: number;
  /** Only pausing the socket holds a base peer back, so with a small buffer every part has to be read as it comes. */
  private readonly readsEagerly: boolean;

  constructor(private readonly random: Random) {
    this.scale = this.drawScale();
    this.baseChannels = random.chance(0.2) ? random.pick([MAX_CHANNELS, MAX_CHANNELS, 8, 2, 1]) : null;
    this.version = random.chance(0.2) ? 1 : 2;
    this.relayed = this.baseChannels === null && this.scale !== 'past the message budget' && random.chance(0.2);
    this.listener = random.pick(['routed', 'async', 'detached']);
    this.maxDelay = random.pick([0, 3, 20]);
    this.faultRate = random.pick([0, 0.2, 0.6]);
    this.readsEagerly = this.baseChannels !== null && random.chance(0.5);
  }

  plan(): Plan {
    const { random, baseChannels } = this;
    const errands = [...this.exchanges(), ...this.serviceCalls()].sort((a, b) => a.at - b.at);
    const sizes = errands.flatMap((errand) =>
      isExchange(errand)
        ? bodiesOf(errand)
            .flatMap(partsOf)
            .map((part) => part.size)
        : 2 * (errand.size + 64) * (errand.items + errand.depth + 1),
    );
    const bytes = sizes.reduce((sum, size) => sum + size + 32, 0);
    const harsh = this.faultRate > 0 && random.chance(0.15);
    const disruptions = random.chance(0.35) ? random.list(1, 2, () => this.disruption()) : [];
    if (errands.some(({ method }) => method === 'subscription'))
      disruptions.push({ kind: 'close', side: random.pick(SIDES), when: { at: this.moment() } });
    return {
      baseChannels,
      version: this.version,
      relay: this.relayed ? this.end(bytes, harsh) : null,
      harsh,
      authenticationDelay: random.chance(0.2) ? this.delay() : null,
      listener: this.listener,
      client: this.end(bytes, harsh),
      server: this.end(bytes, harsh),
      disruptions,
      errands,
    };
  }

  private drawScale(): Scale {
    const { random } = this;
    if (random.chance(0.0002)) return 'past the message budget';
    if (random.chance(0.005)) return 'many responses';
    if (random.chance(0.01)) return 'past the byte budget';
    if (random.chance(0.04)) return 'overload';
    return random.chance(0.25) ? 'large' : 'small';
  }

  private exchanges(): ExchangePlan[] {
    const { random } = this;
    if (this.scale === 'past the message budget') {
      const burst = this.exchange('client', 0, 'pass');
      const request = { ...this.body(true), payload: { ...this.part(0), size: 8 }, delay: 0 };
      return [...Array<ExchangePlan>(MESSAGE_BUDGET + 50).fill({ ...burst, request }), this.exchange('client')];
    }
    if (this.scale !== 'past the byte budget') return random.list(1, 5, () => this.exchange(random.pick(SIDES)));
    const from = random.pick(SIDES);
    const count = BYTE_BUDGET / EARLY_BYTES;
    return random.list(count / 2, count, () => this.exchange(from, random.between(0, 2)));
  }

  private serviceCalls(): ServiceCallPlan[] {
    const { random } = this;
    // A base peer that must be read eagerly, or has few channels, cannot carry calls that wait for each other.
    if (this.readsEagerly || (this.baseChannels ?? MAX_CHANNELS) < MAX_CHANNELS) return [];
    if (this.scale !== 'overload') return random.chance(0.4) ? random.list(1, 3, () => this.serviceCall()) : [];
    return random.list(15, 60, () => this.serviceCall(random.chance(0.9) ? 'client' : 'server'));
  }

  private serviceCall(from: Side = this.random.pick(SIDES)): ServiceCallPlan {
    const { random } = this;
    const overload = this.scale === 'overload';
    const endless = !overload && !this.relayed && this.baseChannels === null && random.chance(0.1);
    const plain = random.pick(['note', 'value', 'value'] as const);
    const streams = random.chance(overload ? 0.1 : 0.5);
    const method = endless ? 'subscription' : streams ? random.pick(['download', 'upload', 'duplex']) : plain;
    const items = endless || streams ? random.between(0, 6) : 0;
    const call: ServiceCallPlan = {
      from,
      at: overload ? this.moment() : this.delay(),
      method,
      items,
      size: overload && random.chance(0.2) ? random.pick([8, 20, 70]) * KiB : Math.min(this.size(), 300 * KiB),
      computes: overload ? random.pick([0, 0, 1, 5]) : 0,
      waits: overload ? random.pick([0, 5, 30]) : this.delay(),
      depth: method === 'value' && random.chance(0.15) ? random.between(1, 3) : 0,
      timeout: random.chance(overload ? 0.4 : 0.1) ? random.pick([5, 60, LONGEST_TIMEOUT]) : undefined,
      faulty: random.chance(this.faultRate / 2),
    };
    if (call.faulty) call.quits = { who: random.pick(['caller', 'handler']), at: random.between(0, items) };
    return call;
  }

  private exchange(
    from: Side,
    at: number = this.delay(),
    method: ExchangePlan['method'] = this.method(),
  ): ExchangePlan {
    const { random } = this;
    const many = this.scale === 'many responses' ? 100 : 3;
    const [min, max] = {
      pass: [0, 0],
      call: [1, 1],
      response: [0, 1],
      responses: [0, many],
      release: [1, 3],
      forget: [0, 2],
    }[method];
    const responses = random.list(min, max, () => this.body(method === 'call'));
    const needsCode = method === 'responses' || responses.length === 0;
    // Only version 2 can say that a response is the last.
    const marksLast = responses.length > 0 && this.baseChannels === null && this.version === 2 && random.chance(0.3);
    const exchange: ExchangePlan = {
      from,
      at,
      method,
      request: this.body(method === 'call', method !== 'pass'),
      responses,
      ending: marksLast ? 'last' : needsCode ? random.pick([FastReply.Accept, 15, 16, 4095]) : null,
      askDelay: this.delay(),
      repliesFirst: random.chance(0.3),
      hasMetadata: this.baseChannels === null && random.chance(0.2),
      // Responses that nobody takes are discarded.
      faulty: method === 'forget' || (method === 'release' && responses.length > 1),
    };
    if (random.chance(this.faultRate)) random.list(1, 2, () => this.injectFault(exchange));
    return exchange;
  }

  private method(): ExchangePlan['method'] {
    const { random } = this;
    return random.pick(random.chance(0.1) ? ['release', 'forget'] : ['pass', 'call', 'response', 'responses']);
  }

  private injectFault(exchange: ExchangePlan): void {
    const { random } = this;
    const body = random.pick(bodiesOf(exchange));
    const part = random.pick(partsOf(body));
    const kind = random.pick([
      'interruption',
      'interruption',
      'refusal',
      'discard',
      'source',
      'reader',
      'surplus',
      'throw',
    ]);
    exchange.faulty = true;
    if (kind === 'interruption') {
      exchange.interruption = {
        by: random.pick(['cancel', 'signal', 'timeout', 'leaving', 'release']),
        after: this.moment(),
      };
    } else if (kind === 'refusal') exchange.ending = random.pick(['error', FastReply.Reject]);
    else if (kind === 'throw') {
      const moments = ['at once', 'before it replies', 'with its streams open', 'at the end'] as const;
      exchange.throws = this.listener === 'detached' ? 'at once' : random.pick(moments);
    } else if (kind === 'surplus') exchange.responses.push(this.body(false));
    else if (kind === 'discard') body.discardAfter = this.moment();
    else if (kind === 'reader') part.fault = random.pick(['reader destroys', 'nobody reads']);
    else if (part === body.stream) part.fault = 'source fails';
    else if (part.size > 0 && exchange.method !== 'call') {
      part.fault = random.pick(['source fails', 'source is short', 'source is long']);
    }
  }

  private body(plain: boolean, mayStream = true): BodyPlan {
    const { random } = this;
    const simple = plain || random.chance(0.3);
    return {
      payload: this.part(simple ? 0 : 0.2),
      files: !simple && random.chance(0.5) ? random.list(1, random.chance(0.05) ? 20 : 3, () => this.part(0.3)) : [],
      stream: !simple && mayStream && random.chance(0.5) ? this.part(1) : null,
      order: this.readsEagerly ? 'together' : random.pick(['together', 'forward', 'backward']),
      delay: this.delay(),
    };
  }

  private part(streamedChance: number): PartPlan {
    const { random } = this;
    const size = this.size();
    return {
      offset: random.between(0, CONTENT.length - size - 1),
      size,
      chunks: random.chance(streamedChance) ? random.between(1, 5) : 0,
      writeDelay: this.delay(),
      readDelay: this.delay(),
      reader: random.pick(['collect', 'collect', 'iterate', 'listen']),
    };
  }

  private size(): number {
    const { random, scale } = this;
    const near = (edges: number[]): number => random.pick(edges) + random.between(-1, 1);
    if (scale === 'past the byte budget' && random.chance(0.7)) return near([EARLY_BYTES, EARLY_BYTES + 8 * KiB]);
    if (scale === 'large' && random.chance(0.3)) {
      return random.chance(0.9) ? near(LARGE_EDGES) : random.between(0, 3072 * KiB);
    }
    return random.chance(0.15) ? near(SMALL_EDGES) : random.pick([0, 1, random.between(2, 300)]);
  }

  private end(bytes: number, harsh: boolean): EndPlan {
    const { random } = this;
    // Pieces grow with the traffic, so that every run takes a bounded number of steps.
    const piece = (): number => Math.ceil(bytes / random.pick([0.1, 1, 4, 16, 64]));
    const wire = {
      connectDelay: this.delay(),
      capacity: piece(),
      maxRead: piece(),
      maxDelay: random.pick([1, 1, 6]),
      maxChunks: random.pick([1, 1, 2, 5]),
      secure: random.chance(0.25),
    };
    const pingAt = this.baseChannels === null && random.chance(0.2) ? this.moment() : null;
    const setting = {
      base: this.baseChannels !== null,
      readsEagerly: this.readsEagerly,
      overload: this.scale === 'overload',
    };
    return { wire, pingAt, limits: (harsh ? harshLimits : safeLimits)(random, setting) };
  }

  private disruption(): Disruption {
    const { random } = this;
    const kind = random.pick(['close', 'close', 'close', 'destroy', 'reset', 'silence']);
    const when = random.chance(0.7) ? { at: this.moment() } : { inMessage: random.between(1, 2) };
    return { kind, side: random.pick(SIDES), when };
  }

  private delay(): number {
    return this.random.chance(0.5) ? 0 : this.random.between(0, this.maxDelay);
  }

  private moment(): number {
    return this.random.between(0, this.random.pick([2, 15, 80]));
  }
}
