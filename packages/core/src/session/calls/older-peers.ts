// Before version 2 nothing says that a reply is the last, and a caller says that it is done only when a response asks
// it to. A base caller never does. This is all that calls do differently toward such peers.
import type { Head } from '@sockety/protocol-spec';
import type { Limits } from '../../limits.js';
import type { PeerTerms } from '../peer-terms.js';

/** Requests that stay open with no handler running, such as subscriptions, from a caller that ends each of them. */
const MAX_PARKED = 131_072;
const MIN_PARKED = 10_000;

/** Whether a response should ask its caller for a Release. It costs a packet, so only a watched call asks. */
export const asksForRelease = (peer: PeerTerms, watched: boolean): boolean => watched && !peer.takesMarks;

export const wasAskedForRelease = (peer: PeerTerms, response: Head): boolean =>
  response.expectsReply && peer.version === 1;

/** Whether an answered call is kept for the end that its caller will send. */
export const keepsAnswered = (peer: PeerTerms, watched: boolean): boolean => watched || peer.takesMarks;

/** An older caller may never end a request, so fewer are kept. A low `maxRunningHandlers` must not fail live ones. */
export const maxParked = (peer: PeerTerms, limits: Limits): number =>
  peer.takesMarks ? MAX_PARKED : Math.min(Math.max(limits.maxRunningHandlers, MIN_PARKED), MAX_PARKED);

/** An older caller cannot be told that its unread responses hold up its other calls, so they do only in a jam or if memory is short. */
export const waitsForReader = (peer: PeerTerms, jammed: boolean): boolean => peer.takesMarks || jammed;
