import type { Limits } from 'sockety';
import type { Side } from './internals.js';

// All that happens in one run, as data. Times are virtual milliseconds.

export interface PartPlan {
  /** Where its bytes begin in `CONTENT`. */
  readonly offset: number;
  readonly size: number;
  /** The chunks that its source gives; 0 for a buffer in memory. */
  readonly chunks: number;
  readonly writeDelay: number;
  readonly readDelay: number;
  /** `collect` suits only a payload; other parts are iterated instead. */
  readonly reader: 'collect' | 'iterate' | 'listen';
  fault?: 'source fails' | 'source is short' | 'source is long' | 'reader destroys' | 'nobody reads';
}

export interface BodyPlan {
  readonly payload: PartPlan;
  readonly files: readonly PartPlan[];
  readonly stream: PartPlan | null;
  readonly order: 'together' | 'forward' | 'backward';
  /** How long its receiver waits before it reads. */
  readonly delay: number;
  discardAfter?: number;
}

export interface ErrandPlan {
  readonly from: Side;
  readonly at: number;
  /** Whether a fault was injected into it. Without one, it must succeed whatever befalls the others. */
  faulty: boolean;
}

/** A message and its replies, as bytes. */
export interface ExchangePlan extends ErrandPlan {
  /** With `release` the caller leaves after the first reply, and with `forget` it never asks for one. */
  readonly method: 'pass' | 'call' | 'response' | 'responses' | 'release' | 'forget';
  readonly request: BodyPlan;
  readonly responses: BodyPlan[];
  /** What follows the responses: a fast reply, an error, or nothing. With `last`, the final response says that it is. */
  ending: number | 'error' | 'last' | null;
  throws?: 'at once' | 'before it replies' | 'with its streams open' | 'at the end';
  /** How long the caller waits before it asks for `response()`. */
  readonly askDelay: number;
  readonly repliesFirst: boolean;
  readonly hasMetadata: boolean;
  interruption?: { readonly by: 'cancel' | 'signal' | 'timeout' | 'leaving' | 'release'; readonly after: number };
}

/** A call of a contract's method, with values. */
export interface ServiceCallPlan extends ErrandPlan {
  /** A `note` is one-way, and a `subscription` lasts until its connection drains. */
  readonly method: 'note' | 'value' | 'download' | 'upload' | 'duplex' | 'subscription';
  readonly items: number;
  /** The bytes in each value. */
  readonly size: number;
  /** How long its handler keeps the event loop, and how long it then waits. */
  readonly computes: number;
  readonly waits: number;
  /** The calls back and forth that its handler sets off, each inside the one before. */
  readonly depth: number;
  readonly timeout: number | undefined;
  /** Who gives up, and before which item. */
  quits?: { readonly who: 'caller' | 'handler'; readonly at: number };
}

export interface WirePlan {
  readonly connectDelay: number;
  /** The size of the kernel's buffer, past which writes block. */
  readonly capacity: number;
  readonly maxRead: number;
  readonly maxDelay: number;
  /** The most chunks that one tick reads. */
  readonly maxChunks: number;
  /** As under TLS: no write completes at once, and no chunk is longer than a record. */
  readonly secure: boolean;
}

export interface EndPlan {
  readonly limits: Partial<Limits>;
  readonly wire: WirePlan;
  readonly pingAt: number | null;
}

export interface Disruption {
  readonly kind: 'close' | 'destroy' | 'reset' | 'silence';
  readonly side: Side;
  /** A time, or the number of the message from inside whose listener it strikes. */
  readonly when: { readonly at: number } | { readonly inMessage: number };
}

export interface Plan extends Record<Side, EndPlan> {
  /** If set, each end takes the other for a base peer with this many channels. */
  readonly baseChannels: number | null;
  /** The version of the extension that each end takes the other to speak. */
  readonly version: 1 | 2;
  /** If set, the client and the server each have a connection to this, which forwards all that they send. */
  readonly relay: EndPlan | null;
  /** Whether limits are so tight that any exchange may fail. */
  readonly harsh: boolean;
  /** If set, the server authenticates the client, which takes this long. */
  readonly authenticationDelay: number | null;
  /** A MessageHandler, a listener that returns its promise, or one that works on unknown to the connection. */
  readonly listener: 'routed' | 'async' | 'detached';
  readonly disruptions: readonly Disruption[];
  /** In the order in which they start. */
  readonly errands: readonly (ExchangePlan | ServiceCallPlan)[];
}

export const isExchange = (plan: ExchangePlan | ServiceCallPlan): plan is ExchangePlan => 'request' in plan;

/** In the order payload, files, stream. */
export const partsOf = ({ payload, files, stream }: BodyPlan): PartPlan[] =>
  stream === null ? [payload, ...files] : [payload, ...files, stream];

export const bodiesOf = ({ request, responses }: ExchangePlan): BodyPlan[] => [request, ...responses];
