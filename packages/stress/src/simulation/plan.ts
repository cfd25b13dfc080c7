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

export interface ExchangePlan {
  readonly from: Side;
  readonly at: number;
  readonly method: 'pass' | 'call' | 'response' | 'responses';
  readonly request: BodyPlan;
  readonly responses: BodyPlan[];
  /** What follows the responses: a fast reply, an error, or nothing. */
  ending: number | 'error' | null;
  /** How long the caller waits before it asks for `response()`. */
  readonly askDelay: number;
  readonly repliesFirst: boolean;
  readonly hasMetadata: boolean;
  interruption?: { readonly by: 'cancel' | 'signal' | 'timeout' | 'leaving'; readonly after: number };
  /** Whether a fault was injected into it. Without one, it must succeed whatever befalls the others. */
  faulty: boolean;
}

export interface WirePlan {
  readonly connectDelay: number;
  /** The size of the kernel's buffer, past which writes block. */
  readonly capacity: number;
  readonly maxRead: number;
  readonly maxDelay: number;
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
  /** Whether limits are so tight that any exchange may fail. */
  readonly harsh: boolean;
  /** If set, the server authenticates the client, which takes this long. */
  readonly authenticationDelay: number | null;
  /** A MessageHandler, a listener that returns its promise, or one that works on unknown to the connection. */
  readonly listener: 'routed' | 'async' | 'detached';
  readonly disruptions: readonly Disruption[];
  readonly exchanges: readonly ExchangePlan[];
}

/** In the order payload, files, stream. */
export const partsOf = ({ payload, files, stream }: BodyPlan): PartPlan[] =>
  stream === null ? [payload, ...files] : [payload, ...files, stream];

export const bodiesOf = ({ request, responses }: ExchangePlan): BodyPlan[] => [request, ...responses];
