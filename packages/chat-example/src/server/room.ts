import { type Connection, RemoteError, type Server } from 'sockety';
import { NAME, type RoomEvent, roomEvent, type Welcome } from '../protocol.js';

const WHOLE_NAME = new RegExp(`^${NAME}$`, 'u');

// Input comes from the network, so its type is checked like the rest of it.
function checkName(name: unknown): string {
  if (typeof name === 'string' && WHOLE_NAME.test(name)) return name;
  throw new RemoteError('BAD_NAME', 'A name is 1 to 20 letters, digits, _ or -');
}

/** Who is in the room, and under which name. */
export class Room {
  private readonly members = new Map<Connection, string>();

  constructor(private readonly server: Server) {}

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
    this.tellOthers(connection, { kind: 'joined', name });
    return { name, others };
  }

  rename(connection: Connection, wanted: unknown): void {
    const name = this.nameOf(connection);
    const to = checkName(wanted);
    if (this.isTaken(to, connection)) throw new RemoteError('NAME_TAKEN', `The name ${to} is taken`);
    this.members.set(connection, to);
    this.tellOthers(connection, { kind: 'renamed', name, to });
  }

  leave(connection: Connection): void {
    const name = this.members.get(connection);
    this.members.delete(connection);
    if (name !== undefined) this.tellOthers(connection, { kind: 'left', name });
  }

  /**
   * The event is encoded once for all. Not waiting for it keeps a stalled client from slowing the room,
   * and `broadcast` disconnects one that falls `maxBufferedBytes` behind.
   */
  tellOthers(from: Connection, event: RoomEvent): void {
    void this.server.broadcast(roomEvent({ data: event }), (client) => client !== from && this.members.has(client));
  }

  private isTaken(name: string, except?: Connection): boolean {
    return [...this.members].some(([member, taken]) => member !== except && taken.toLowerCase() === name.toLowerCase());
  }
}
