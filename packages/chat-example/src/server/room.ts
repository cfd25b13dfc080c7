import { type Connection, RemoteError, Topics } from 'sockety';
import { NAME, ROOM_TOPIC, type RoomEvent, type Welcome } from '../protocol.js';

const WHOLE_NAME = new RegExp(`^${NAME}$`, 'u');

// Input comes from the network, so its type is checked like the rest of it.
function checkName(name: unknown): string {
  if (typeof name === 'string' && WHOLE_NAME.test(name)) return name;
  throw new RemoteError('BAD_NAME', 'A name is 1 to 20 letters, digits, _ or -');
}

/** Who is in the room, and under which name. */
export class Room {
  readonly topics = new Topics<{ [ROOM_TOPIC]: RoomEvent }>();
  private readonly members = new Map<Connection, string>();

  get names(): string[] {
    return [...this.members.values()];
  }

  nameOf(connection: Connection): string {
    const name = this.members.get(connection);
    if (name === undefined) throw new RemoteError('NOT_JOINED', 'Join the room first');
    return name;
  }

  join(connection: Connection, wanted: unknown): Welcome {
    if (this.members.has(connection)) throw new RemoteError('JOINED', 'You are in the room already');
    const base = checkName(wanted);
    let name = base;
    for (let number = 2; this.isTaken(name); number++) name = [...base].slice(0, 15).join('') + number;
    const others = this.names;
    this.members.set(connection, name);
    this.tell({ kind: 'joined', name });
    return { name, others };
  }

  rename(connection: Connection, wanted: unknown): void {
    const name = this.nameOf(connection);
    const to = checkName(wanted);
    if (this.isTaken(to, connection)) throw new RemoteError('NAME_TAKEN', `The name ${to} is taken`);
    this.members.set(connection, to);
    this.tell({ kind: 'renamed', name, to });
  }

  leave(connection: Connection): void {
    const name = this.members.get(connection);
    this.members.delete(connection);
    if (name !== undefined) this.tell({ kind: 'left', name });
  }

  /** The event is encoded once for all, and a stalled client cannot slow the room. */
  tell(event: RoomEvent): void {
    this.topics.publish(ROOM_TOPIC, event);
  }

  private isTaken(name: string, except?: Connection): boolean {
    return [...this.members].some(([member, taken]) => member !== except && taken.toLowerCase() === name.toLowerCase());
  }
}
