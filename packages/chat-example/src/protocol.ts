import { Draft } from 'sockety';

export const MAX_LINE_LENGTH = 4000;
/** The source of a pattern for a name, with the `u` flag. */
export const NAME = '[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_-]{0,19}';

/** What a client asks of the server. */
export enum Action {
  /** Takes the wanted name. Returns a `Welcome`. */
  Join = 'join',
  /** Takes a line of text. */
  Say = 'say',
  /** Takes the new name. */
  Rename = 'rename',
  /** Returns the names of all who are in the room. */
  Users = 'users',
  /** Carries one file. */
  Upload = 'upload',
  /** Takes the id of a file. The response carries it. */
  Download = 'download',
}

export interface Welcome {
  /** The wanted name, with a number after it if it was taken. */
  name: string;
  others: string[];
}

/** What the server tells everyone in the room. */
export type RoomEvent =
  | { kind: 'joined'; name: string }
  | { kind: 'left'; name: string }
  | { kind: 'renamed'; name: string; to: string }
  | { kind: 'said'; name: string; text: string }
  | { kind: 'shared'; name: string; id: string; file: string; size: number };

/** The topic of those events. */
export const ROOM_TOPIC = 'room';
/** Where the page finds its WebSocket. */
export const SOCKET_PATH = '/chat';

// A draft describes a message once, and is called to make each one.
export const upload = Draft.for(Action.Upload).files();
export const download = Draft.for(Action.Download).msgpack<string>();
