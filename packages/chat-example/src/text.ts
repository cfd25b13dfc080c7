// How the terminal and the page both put things into words.
import { NAME, type RoomEvent } from './protocol.js';

const MENTION = new RegExp(`(?<![\\p{L}\\p{N}])(@${NAME})`, 'u');

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Shows the characters that would command a terminal or turn text around, as in `\u001b`. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function formatSize(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function describePresence(event: Exclude<RoomEvent, { kind: 'said' | 'shared' }>, own: boolean): string {
  if (event.kind !== 'renamed') return `${event.name} ${event.kind}`;
  return `${own ? 'You are' : `${event.name} is`} now ${event.to}`;
}

/** Cuts a line into plain text, mentions of the user called `me`, and mentions of others. */
export function findMentions(text: string, me: string): [kind: 'plain' | 'me' | 'mention', text: string][] {
  // `split` puts what the pattern captured at the odd places.
  return text.split(MENTION).map((piece, index) => {
    if (index % 2 === 0) return ['plain', piece];
    return [piece.toLowerCase() === `@${me.toLowerCase()}` ? 'me' : 'mention', piece];
  });
}
