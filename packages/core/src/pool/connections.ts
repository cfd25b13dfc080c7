import { FastReply } from '@sockety/protocol-spec';
import type { Connection } from '../connection/connection.js';
import { reportError } from '../connection/emitter.js';
import type { Message } from '../connection/message.js';
import type { EventEmitter } from '../platform.js';

/** @internal Every connection of a pool that has not closed, be it connecting, up or draining. It passes their events on. */
export class Connections {
  readonly all = new Set<Connection>();
  /** Whether they keep the process alive even while they are idle. */
  referenced = true;

  constructor(
    private readonly pool: EventEmitter,
    private readonly onClose: () => void,
  ) {
    pool.on('newListener', (event: string) => {
      for (const connection of this.all) this.relay(connection, event);
    });
  }

  add(connection: Connection): void {
    this.all.add(connection);
    if (!this.referenced) connection.unref();
    connection.on('close', () => {
      this.all.delete(connection);
      this.onClose();
    });
    for (const event of this.pool.eventNames()) this.relay(connection, event);
  }

  setReferenced(referenced: boolean): void {
    this.referenced = referenced;
    for (const connection of this.all) connection.session.setReferenced(referenced);
  }

  /** Only what the pool has a listener for: a connection with none holds its first messages, and logs its errors. */
  private relay(connection: Connection, event: string | symbol): void {
    if (event === 'message') connection.off(event, this.onMessage).on(event, this.onMessage);
    else if (event === 'error') connection.off(event, this.onError).on(event, this.onError);
  }

  private readonly onError = (error: Error): void => reportError(this.pool, error);

  // What the listeners return goes back to the connection, which counts an async one as a running handler.
  private readonly onMessage = (message: Message): unknown => {
    const { pool } = this;
    const listeners = pool.rawListeners('message');
    if (listeners.length === 0) return message.fastReply(FastReply.NotImplemented);
    if (listeners.length === 1) return listeners[0].call(pool, message);
    return Promise.all(listeners.map(async (listener) => listener.call(pool, message)));
  };
}
