import type { RoomEvent } from '../protocol.js';
import { describePresence, findMentions, formatSize } from '../text.js';
import type { Span } from './screen.js';

/** How an event looks to the user called `me`. */
export function render(event: RoomEvent, me: string, own: boolean): Span[] {
  if (event.kind === 'said') return [['name', `${event.name}> `], ...findMentions(event.text, me)];
  if (event.kind !== 'shared') return [notice(describePresence(event, own))];
  return [notice(`${event.name} shared ${event.file} (${formatSize(event.size)}). To save it: /get ${event.id}`)];
}

export function notice(text: string): Span {
  return ['notice', `* ${text}`];
}
