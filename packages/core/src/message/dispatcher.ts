import type { EventEmitter } from 'node:events';
import { diagnostics } from '../diagnostics.js';
import { RemoteError, SocketyError } from '../errors.js';
import { FastReply } from '../protocol.js';
import type { Exchange } from '../session/exchange.js';
import type { Host } from '../session/ports.js';
import { isPromiseLike } from '../support/deferred.js';
import { decodeMsgpack } from '../support/msgpack.js';
import type { Connection } from './connection.js';
import { emitSafely, reportError } from './emitter.js';
import { Message } from './message.js';
import type { Authenticate } from './peer.js';

/** How long a connection's first messages wait for a listener, which is often added after an `await`. */
const LISTENER_WAIT = 1000;

/** The server that accepted a connection. */
export interface Owner {
  readonly authenticate: Authenticate | undefined;
  onOpen(connection: Connection): void;
  onEnd(connection: Connection, error: SocketyError | null): void;
}

/** Turns what a session reports into a connection's events. */
export class Dispatcher implements Host {
  /** The end is the program's own doing, so it is no news to an error listener. */
  destroyed = false;
  private awaitsListener = true;
  private listenerTimer: NodeJS.Timeout | null = null;

  constructor(
    private readonly connection: Connection,
    private readonly owner: Owner | null,
  ) {}

  async onCredentials(bytes: Buffer): Promise<void> {
    const { connection } = this;
    try {
      const credentials = bytes.length > 0 ? decodeMsgpack(bytes) : undefined;
      const identity = await this.owner?.authenticate?.({ credentials, peer: connection.peer });
      if (identity instanceof Error) throw identity;
      if (!identity) throw new RemoteError('UNAUTHORIZED', 'the credentials were not accepted');
      connection.setIdentity(identity);
    } catch (cause) {
      const why = cause instanceof RemoteError ? cause.message : 'the credentials could not be checked';
      connection.session.fail(new SocketyError('UNAUTHORIZED', `The connection is refused: ${why}`, { cause }));
    }
    connection.session.handshake?.accept();
  }

  onOpen(): void {
    const { connection } = this;
    if (diagnostics.open.hasSubscribers) diagnostics.open.publish({ connection });
    this.owner?.onOpen(connection);
    connection.settleReady();
    emitSafely(connection, 'ready');
  }

  isListening(): boolean {
    if (this.awaitsListener && this.connection.listenerCount('message') > 0) this.awaitsListener = false;
    if (this.awaitsListener && this.listenerTimer === null) this.awaitListener();
    return !this.awaitsListener;
  }

  onMessage(exchange: Exchange): void {
    const { connection } = this;
    const message = new Message(connection, exchange);
    if (diagnostics.receive.hasSubscribers) diagnostics.receive.publish({ connection, message });
    const listeners = connection.rawListeners('message');
    if (listeners.length === 0) exchange.fastReply(FastReply.NotImplemented);
    for (let i = 0; i < listeners.length; i++) {
      try {
        const result: unknown = listeners[i].call(connection, message);
        if (isPromiseLike(result)) follow(message, result);
      } catch (error) {
        message.onUncaught(error);
      }
    }
  }

  onRefused(error: SocketyError): void {
    reportError(this.connection, error, true);
  }

  onDrain(): void {
    emitSafely(this.connection, 'draining');
  }

  onEnd(error: SocketyError | null): void {
    const { connection } = this;
    if (diagnostics.close.hasSubscribers) diagnostics.close.publish({ connection, error });
    this.owner?.onEnd(connection, error);
    if (error !== null && !this.destroyed) reportError(connection, error, true);
    connection.settleReady();
  }

  private awaitListener(): void {
    const { connection } = this;
    const emitter: EventEmitter = connection;
    const stop = (): void => {
      clearTimeout(this.listenerTimer ?? undefined);
      emitter.off('newListener', onListener);
      this.awaitsListener = false;
      connection.session.inbox.resume();
    };
    const onListener = (event: string): void => {
      if (event === 'message') process.nextTick(stop);
    };
    emitter.on('newListener', onListener);
    this.listenerTimer = setTimeout(stop, LISTENER_WAIT);
  }
}

/** An async listener counts as a running handler until it settles. */
function follow(message: Message, result: PromiseLike<unknown>): void {
  const exchange = message.arrival;
  exchange.hold();
  result.then(
    () => exchange.release(),
    (error: unknown) => {
      message.onUncaught(error);
      exchange.release();
    },
  );
}
