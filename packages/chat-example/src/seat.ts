import { type Connection, type Pool, subscribe } from 'sockety';
import { Action, ROOM_TOPIC, type RoomEvent, type Welcome } from './protocol.js';

export interface SeatListener {
  /** `own` is set for what this user did. */
  onEvent(event: RoomEvent, own: boolean): void;
  onNotice(text: string): void;
  /** Its name, the others or `joined` have changed. */
  onChange(): void;
}

/** One user's place in the room, in a terminal or a page. It takes its name again whenever the pool reconnects. */
export class Seat {
  readonly others = new Set<string>();
  joined = false;

  constructor(
    private readonly pool: Pool,
    public name: string,
    private readonly listener: SeatListener,
  ) {}

  /** Rejects if the first attempt to join fails. */
  async take(): Promise<void> {
    const { pool, listener } = this;
    await pool.ready();
    await this.join(pool.connections[0]);
    // What is sent from an `up` listener goes ahead of the lines that waited.
    pool.on('up', ({ connection }) => this.join(connection).catch((error: Error) => listener.onNotice(error.message)));
    pool.on('down', () => {
      if (this.joined) listener.onNotice('The connection was lost. Reconnecting...');
      this.joined = false;
      listener.onChange();
    });
  }

  private async join(connection: Connection): Promise<void> {
    const welcome = connection.call<Welcome>(Action.Join, this.name);
    // Only members may subscribe, and messages are handled in order, so this need not wait for the welcome.
    const events = subscribe<RoomEvent>(connection, ROOM_TOPIC, {
      onGap: () => this.listener.onNotice('You fell behind, and missed some lines'),
    });
    const { name, others } = await welcome;
    this.others.clear();
    for (const other of others) this.others.add(other);
    this.name = name;
    this.joined = true;
    this.listener.onChange();
    const company = others.length > 0 ? `Also here: ${others.join(', ')}` : 'Nobody else is here';
    this.listener.onNotice(`You joined as ${name}. ${company}`);
    // The events end with the connection, which the pool reports.
    this.follow(events).catch(() => connection.close());
  }

  private async follow(events: AsyncIterable<RoomEvent>): Promise<void> {
    for await (const event of events) {
      const own = event.name === this.name;
      if (event.kind === 'left' || event.kind === 'renamed') this.others.delete(event.name);
      if (event.kind === 'joined') this.others.add(event.name);
      if (event.kind === 'renamed' && own) this.name = event.to;
      else if (event.kind === 'renamed') this.others.add(event.to);
      this.listener.onChange();
      this.listener.onEvent(event, own);
    }
  }
}
