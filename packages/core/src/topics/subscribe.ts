import { EMPTY, NO_FILES } from '@sockety/protocol-spec';
import { Connection } from '../connection/connection.js';
import { measureAction, Outgoing } from '../connection/outgoing.js';
import { METADATA_OPTIONS, type MetadataOptions, termsOf } from '../connection/send-options.js';
import type { Sender } from '../connection/sender.js';
import { misuse, show } from '../errors.js';
import { checkLimit } from '../limits.js';
import { checkOptionNames } from '../option-names.js';
import { TOPIC_ACTION } from '../support/topic-action.js';
import type { Gap } from './event-queue.js';
import type { Fleet } from './fleet.js';
import { checkName } from './format.js';
import { ConnectionListener, PoolListener } from './listener.js';

/** Some 50,000 small events, which rides out a pause of the loop without letting it fall behind for ever. */
const DEFAULT_MAX_QUEUED_BYTES = 16 * 1024 * 1024;
const OPTIONS = ['signal', 'onGap', 'prefix', 'maxQueuedBytes', ...METADATA_OPTIONS];

export interface SubscribeOptions extends MetadataOptions {
  /** Ends the subscription, and fails its loop with `CANCELLED`. */
  readonly signal?: AbortSignal | undefined;
  /** Called where events may be missing; the loop waits for it, and goes on. Without it, a loss fails the loop. */
  readonly onGap?: ((gap: Gap) => unknown) | undefined;
  /** What precedes the topics when their handler is mounted, as in `'v1/'`. */
  readonly prefix?: string | undefined;
  /** The memory for events that the loop has yet to take. 16 MiB by default. */
  readonly maxQueuedBytes?: number | undefined;
}

/** The events of a topic. Leaving the loop, or `return()`, ends it. */
export interface Subscription<Value = unknown> extends AsyncIterableIterator<Value>, AsyncDisposable {
  /** Resolves once it is live: whatever is published from then on arrives, or falls in a reported gap. */
  ready(): Promise<void>;
  return(): Promise<IteratorResult<Value>>;
}

/** Begins at once to listen to a topic: on a connection, or on every peer of a pool. The type is your claim. */
export function subscribe<Value = unknown>(
  sender: Sender,
  name: string,
  options: SubscribeOptions = {},
): Subscription<Value> {
  const { signal, onGap, prefix = '', metadata, hints } = checkOptionNames(options, OPTIONS, 'subscribe');
  const isConnection = sender instanceof Connection;
  if (!isConnection && !Array.isArray((sender as Partial<Fleet> | undefined)?.connections))
    throw misuse('subscribe() takes a connection or a pool, then the name of a topic');
  checkName(name);
  if (onGap !== undefined && typeof onGap !== 'function') throw misuse(`onGap is a function, not ${show(onGap)}`);
  if (typeof prefix !== 'string') throw misuse(`prefix is a string, not ${show(prefix)}`);
  // A pool may have no connection yet on which these would be checked.
  termsOf({ signal, metadata, hints });
  const action = prefix + TOPIC_ACTION + name;
  const terms = {
    name,
    request: new Outgoing('message', action, measureAction(action), EMPTY, NO_FILES, false),
    options: { metadata, hints },
    maxQueuedBytes: checkLimit('maxQueuedBytes', options.maxQueuedBytes ?? DEFAULT_MAX_QUEUED_BYTES),
    signal,
    onGap,
  };
  const listener = isConnection
    ? new ConnectionListener(sender, terms)
    : new PoolListener(sender as Sender & Fleet, terms);
  return listener.start() as Subscription as Subscription<Value>;
}
