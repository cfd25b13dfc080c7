import type { Limits } from '../../limits.js';
import type { Shapes } from '../../values/index.js';
import type { Shares } from '../load/memory.js';
import type { PeerTerms } from '../peer-terms.js';
import type { Clock, Wakeable } from '../ports.js';
import type { Output } from '../send/output.js';
import type { FlowControl } from './flow-control.js';
import type { Windows } from './windows.js';

/** What the messages and parts that arrive on one connection have in common. */
export interface Reception extends Wakeable {
  readonly limits: Limits;
  readonly clock: Clock;
  readonly peer: PeerTerms;
  readonly output: Output;
  readonly flow: FlowControl;
  readonly windows: Windows;
  readonly shares: Shares;
  /** The shapes that the peer has announced. */
  readonly peerShapes: Shapes;
}
