import { NAME, type RoomEvent } from '../protocol.js';
import type { Span } from './screen.js';

const MENTION = new RegExp(`(?<![\\p{L}\\p{N}])(@${NAME})`, 'u');

/** How an event looks to the user called `me`. */
export function render(event: RoomEvent, me: string): Span[] {
  switch (event.kind) {
    case 'said':
      return [['name', `${event.name}> `], ...highlightMentions(event.text, me)];
    case 'joined':
    case 'left':
      return [notice(`${event.name} ${event.kind}`)];
    case 'renamed':
      return [notice(`${event.name} is now ${event.to}`)];
    case 'shared':
      return [notice(`${event.name} shared ${event.file} (${formatSize(event.size)}). To save it: /get ${event.id}`)];
  }
}

export function notice(text: string): Span {
  return ['notice', `* ${text}`];
}

function formatSize(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

function highlightMentions(text: string, me: string): Span[] {
  // `split` puts what the pattern captured at the odd places.
  return text.split(MENTION).map((piece, index) => {
    if (index % 2 === 0) return ['plain', piece];
    return [piece.toLowerCase() === `@${me.toLowerCase()}` ? 'me' : 'mention', piece];
  });
}
