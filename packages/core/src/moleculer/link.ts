import type { Connection, Message } from '../index.js';

/** @internal Who a node is, as it tells each node that it meets. */
export interface Hello {
  readonly nodeID: string;
  /** Tells a restarted node from the one before it. */
  readonly instanceID: string;
  readonly namespace: string;
  /** Null if it does not listen. */
  readonly address: string | null;
  /** By its own clock. Of two processes with one id, the later stays. Version 0.1 does not say. */
  readonly startedAt?: number;
  /** Whether it answers a `Pacer`. Version 0.1 does not. */
  readonly paces?: boolean;
}

interface Arrival {
  readonly message: Message;
  data: Buffer | null;
  next: Arrival | null;
}

/** @internal A connection to another node. It hands on messages in the order sent, however large each is. */
export class Link {
  /** Null until the other node has said who it is. */
  node: Hello | null = null;
  private first: Arrival | null = null;
  private last: Arrival | null = null;

  constructor(
    readonly connection: Connection,
    private readonly deliver: (link: Link, message: Message, data: Buffer) => void,
  ) {
    connection.on('message', (message) => this.collect(message));
  }

  private collect(message: Message): void {
    const arrival: Arrival = { message, data: null, next: null };
    if (this.last === null) this.first = arrival;
    else this.last.next = arrival;
    this.last = arrival;
    message.dataBuffer().then((data) => {
      arrival.data = data;
      this.advance();
    }, this.fail);
  }

  private advance(): void {
    try {
      for (let arrival = this.first; arrival?.data; arrival = this.first) {
        this.first = arrival.next;
        if (this.first === null) this.last = null;
        this.deliver(this, arrival.message, arrival.data);
      }
    } catch (error) {
      this.fail(error as Error);
    }
  }

  /** Whoever waits for a lost packet learns of it only if the link ends. */
  private readonly fail = (error: Error): void => this.connection.destroy(error);
}
