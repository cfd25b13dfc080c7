import { FastReply } from '@sockety/protocol-spec';
import type { Message } from '../connection/message.js';
import { encodeValue } from '../connection/value-call.js';
import { clock } from '../platform.js';
import { brand } from '../support/brand.js';
import { msgpackCodec } from '../values/codec.js';
import { checkName, isName } from './format.js';
import { eventOf, Subscriber } from './subscriber.js';

/** Names share this many records of when they were last published, so that ever-new names take no memory. */
const SLOTS = 4096;

function slotOf(name: string): number {
  let hash = 0;
  for (let i = 0; i < name.length; i++) hash = (31 * hash + name.charCodeAt(i)) % SLOTS;
  return hash;
}

/** Named streams of events that peers can subscribe to. Serve them with `handler.topics()`. Nothing is stored. */
export class Topics<Events extends object = Record<string, unknown>> {
  /** @internal */
  private readonly byName = new Map<string, Set<Subscriber>>();
  private readonly publishedAt = new Float64Array(SLOTS).fill(Number.NEGATIVE_INFINITY);

  /** Sends the value to those who subscribe to `name` now, and returns how many it went to. It never waits for them. */
  publish<Name extends keyof Events & string>(name: Name, value: Events[Name]): number {
    checkName(name);
    // Without shapes, which differ by peer, so that every subscriber is sent the same bytes.
    const event = eventOf(encodeValue(msgpackCodec, value, 'plain', 'value'));
    this.publishedAt[slotOf(name)] = clock.now();
    let sent = 0;
    for (const subscriber of this.byName.get(name) ?? []) if (subscriber.send(event)) sent++;
    return sent;
  }

  /** How many subscribe to `name` now. */
  subscriberCount(name: string): number {
    return this.byName.get(name)?.size ?? 0;
  }

  /** @internal The step that takes a subscription. */
  serve(message: Message): FastReply | undefined {
    const name = message.topic as string;
    if (!isName(name) || message.call.wantsOne) return FastReply.BadRequest;
    if (!message.call.open) return undefined;
    const subscriber = new Subscriber(message, name, this.remove);
    this.byName.set(name, (this.byName.get(name) ?? new Set<Subscriber>()).add(subscriber));
    subscriber.start(clock.now() - this.publishedAt[slotOf(name)]);
    return undefined;
  }

  /** @internal */
  private readonly remove = (subscriber: Subscriber): boolean => {
    const others = this.byName.get(subscriber.name);
    if (!others?.delete(subscriber)) return false;
    if (others.size === 0) this.byName.delete(subscriber.name);
    return true;
  };
}

brand(Topics, 'Topics');
