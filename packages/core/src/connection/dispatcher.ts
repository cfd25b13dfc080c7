import { FastReply } from '@sockety/protocol-spec';
import { isOwnAnswer, RemoteError, SocketyError } from '../errors.js';
import { clock, detached, diagnostics, type EventEmitter, isolated } from '../platform.js';
import type { ServerCall } from '../session/calls/server-call.js';
import type { Host } from '../session/host.js';
import { isPromiseLike } from '../support/deferred.js';
import { unpackCredentials } from '../values/index.js';
import type { Connection } from './connection.js';
import { emitSafely, reportError } from './emitter.js';
import { ListenerWait, MAX_UNHEARD } from './listener-wait.js';
import { Message } from './message.js';
import type { Authenticate } from './peer.js';
import { isRefusal } from './reply-codes.js';

/** The server that accepted a connection. */
export interface Owner {
  readonly authenticate: Authenticate | undefined;
  onOpen(connection: Connection): void;
  onEnd(connection: Connection, error: SocketyError | null): void;
  /** While the whole server closes: resolves when its handlers are done. Otherwise null. */
  lastHandlers(): Promise<void> | null;
}

/** Turns what a session reports into a connection's events. */
export class Dispatcher implements Host {
  /** The end is the program's own doing, so it is no news to an error listener. */
  destroyed = false;
  /** Null before the first message, and true once messages no longer wait for a listener. */
  private listening: ListenerWait | true | null = null;

  constructor(
    private readonly connection: Connection,
    private readonly owner: Owner | null,
  ) {}

  async onCredentials(bytes: Buffer): Promise<void> {
    const { connection } = this;
    try {
      const credentials = bytes.length > 0 ? unpackCredentials(bytes, connection.session.peer.dialect) : undefined;
      const identity = await this.owner?.authenticate?.({ credentials, peer: connection.peer });
      if (identity instanceof Error) throw identity;
      if (!identity || isRefusal(identity)) throw new RemoteError('UNAUTHORIZED', 'the credentials were not accepted');
      connection.setIdentity(identity);
    } catch (cause) {
      const why = isOwnAnswer(cause) ? cause.message : 'the credentials could not be checked';
      connection.session.fail(new SocketyError('UNAUTHORIZED', `The connection is refused: ${why}`, { cause }));
    }
    connection.session.accept();
  }

  onOpen(): void {
    const { connection } = this;
    if (diagnostics.open.hasSubscribers) diagnostics.open.publish({ connection });
    this.owner?.onOpen(connection);
    connection.settleReady();
    emitSafely(connection, 'ready');
  }

  isListening(): boolean {
    if (this.listening === true) return true;
    const { connection } = this;
    if (connection.listenerCount('message') > 0 || connection.session.inbox.length >= MAX_UNHEARD) this.stopWaiting();
    else this.listening ??= this.awaitListener();
    return (this.listening as unknown) === true;
  }

  onMessage(call: ServerCall): void {
    isolated(this.emitMessage, this, call);
  }

  detached(work: () => void): void {
    detached(work);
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

  private emitMessage(call: ServerCall): void {
    const { connection } = this;
    const message = new Message(connection, call);
    if (diagnostics.receive.hasSubscribers) diagnostics.receive.publish({ connection, message });
    const listeners = connection.rawListeners('message');
    if (listeners.length === 0) call.fastReply(FastReply.NotImplemented);
    for (let i = 0; i < listeners.length; i++) {
      try {
        const result: unknown = listeners[i].call(connection, message);
        if (isPromiseLike(result)) follow(message, result);
      } catch (error) {
        message.onUncaught(error);
      }
    }
  }

  private awaitListener(): ListenerWait {
    const { session } = this.connection;
    const emitter: EventEmitter = this.connection;
    const resume = (): void => {
      emitter.off('newListener', onListener);
      this.stopWaiting();
      session.inbox.resume();
    };
    const onListener = (event: string): void => {
      if (event === 'message') clock.atTickEnd(resume, undefined);
    };
    emitter.on('newListener', onListener);
    return new ListenerWait(session, resume);
  }

  private stopWaiting(): void {
    if (this.listening !== true) this.listening?.cancel();
    this.listening = true;
  }
}

/** An async listener counts as a running handler until it settles. */
function follow(message: Message, result: PromiseLike<unknown>): void {
  const { call } = message;
  call.hold();
  result.then(
    () => call.unhold(),
    (error: unknown) => {
      message.onUncaught(error);
      call.unhold();
    },
  );
}
