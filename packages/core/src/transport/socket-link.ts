import type { Socket } from 'node:net';
import { markAsUntransferable } from 'node:worker_threads';
import { SocketyError } from '../errors.js';
import type { Connection, Transport } from '../message/connection.js';
import type { Peer } from '../message/peer.js';
import { EMPTY } from '../protocol.js';
import { Alarm, type Sleeper } from './alarm.js';
import { describePeer } from './describe-peer.js';
import { socketFailure } from './socket-failure.js';

const LINK = Symbol('link');
type LinkedSocket = Socket & { [LINK]: SocketLink };

// Shared by all sockets, since closures would be a large part of what an idle connection holds.
function onData(this: LinkedSocket, chunk: Buffer): void {
  // Payloads are views of it, and transferring one to a worker would empty the others.
  markAsUntransferable(chunk.buffer);
  this[LINK].connection.session.receive(chunk);
}
function onError(this: LinkedSocket, cause: Error): void {
  this[LINK].onLost(cause);
}
function onClose(this: LinkedSocket): void {
  this[LINK].onClosed();
}
const flush = (link: SocketLink): void => link.connection.session.flush();

/** Joins a session to a TCP, TLS or Unix socket, and to Node's timers. */
export class SocketLink implements Transport, Sleeper {
  connection!: Connection;
  private alarm: Alarm | null = null;
  private lazyPeer: Peer | null = null;

  /** `readyEvent` is what the socket emits once it is connected; null if it is already. */
  constructor(
    private readonly socket: Socket,
    private readonly readyEvent: 'connect' | 'secureConnect' | null,
  ) {}

  get peer(): Peer {
    if (this.socket.connecting) return describePeer(this.socket);
    this.lazyPeer ??= describePeer(this.socket);
    return this.lazyPeer;
  }

  attach(connection: Connection): void {
    const socket = this.socket as LinkedSocket;
    this.connection = connection;
    socket[LINK] = this;
    // The peer's end then leads to 'close', which is all that is listened for.
    socket.allowHalfOpen = false;
    socket.on('data', onData).on('error', onError).on('close', onClose);
    if (this.readyEvent === null) this.start();
    else socket.once(this.readyEvent, () => this.start());
  }

  write(buffers: Uint8Array[]): boolean {
    const { socket } = this;
    const last = buffers.length - 1;
    // A callback costs a tick, and most plain writes complete at once. A TLS write never does.
    const isTls = 'encrypted' in socket;
    if (last > 0) socket.cork();
    for (let i = 0; i < last; i++) socket.write(buffers[i]);
    socket.write(buffers[last], isTls ? this.drainedCallback() : undefined);
    if (last > 0) socket.uncork();
    if (isTls || !socket.writable) return false;
    if (socket.writableLength === 0) return true;
    socket.write(EMPTY, this.drainedCallback());
    return false;
  }

  defer(afterIo: boolean): void {
    if (afterIo) setImmediate(flush, this);
    else process.nextTick(flush, this);
  }

  wakeIn(delay: number): void {
    this.alarm?.cancel(this);
    this.alarm = Alarm.set(this, delay);
  }

  onAlarm(): void {
    const { session } = this.connection;
    if (session.closedBy === null) session.wake();
    else this.destroy();
  }

  setPaused(paused: boolean): void {
    if (paused) this.socket.pause();
    else this.socket.resume();
  }

  end(linger: number): void {
    if (this.socket.destroyed) return;
    this.rememberPeer();
    this.wakeIn(linger);
    this.socket.end().resume();
  }

  destroy(): void {
    this.rememberPeer();
    this.socket.destroy();
  }

  onLost(cause: Error | undefined): void {
    const { session } = this.connection;
    if (session.closedBy !== null) return;
    session.lost(session.opened ? lostError(cause) : socketFailure(cause, this.readyEvent, session.bytesReceived > 0));
  }

  onClosed(): void {
    this.onLost(undefined);
    this.alarm?.cancel(this);
    this.connection.onSocketClosed();
  }

  private drainedCallback(): (error?: Error | null) => void {
    return (error) => {
      if (!error && !this.socket.destroyed) this.connection.session.drained();
    };
  }

  // Node keeps the address once asked, and cannot find it later. Asking at the start would cost every idle connection.
  private rememberPeer(): void {
    void this.socket.remoteAddress;
  }

  private start(): void {
    this.lazyPeer = null;
    // The session batches by itself, and Nagle's algorithm would only add delay.
    this.socket.setNoDelay(true);
    this.connection.session.start();
  }
}

function lostError(cause: Error | undefined): SocketyError {
  const message = cause === undefined ? 'The peer closed the connection' : `The connection was lost: ${cause.message}`;
  return new SocketyError('CONNECTION_CLOSED', message, { cause });
}
