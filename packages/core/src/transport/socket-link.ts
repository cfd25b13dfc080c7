import type { Socket } from 'node:net';
import workers from 'node:worker_threads';
import { EMPTY } from '@sockety/protocol-spec';
import type { Connection, Transport } from '../connection/connection.js';
import { connectionLost } from '../connection/link-failure.js';
import type { Peer } from '../connection/peer.js';
import type { SocketyError } from '../errors.js';
import { clock } from '../platform.js';
import type { Alarm, Sleeper } from '../session/ports.js';
import { describePeer } from './describe-peer.js';
import { socketFailure } from './socket-failure.js';

const LINK = Symbol('link');

type LinkedSocket = Socket & { [LINK]: SocketLink | null };

// Bun and Deno lack it, or throw that they do.
const markAsUntransferable = (process.versions.bun ?? process.versions.deno) ? null : workers.markAsUntransferable;

// Shared by all sockets, since closures would be a large part of what an idle connection holds.
function onData(this: LinkedSocket, chunk: Buffer): void {
  this[LINK]?.onData(chunk);
}

function onError(this: LinkedSocket, cause: Error): void {
  this[LINK]?.onLost(cause);
}

function onClose(this: LinkedSocket): void {
  this[LINK]?.onClosed();
}

/** Joins a session to a TCP, TLS or Unix socket that is connected. */
export class SocketLink implements Transport, Sleeper {
  protected connection!: Connection;
  private linger: Alarm | null = null;
  private lazyPeer: Peer | null = null;

  constructor(protected socket: Socket) {}

  get peer(): Peer {
    if (this.socket.connecting) return this.describe();
    this.lazyPeer ??= this.describe();
    return this.lazyPeer;
  }

  get address(): string {
    const { remoteAddress, remotePort } = this.socket;
    return remoteAddress === undefined ? 'a local peer' : `${remoteAddress}:${remotePort}`;
  }

  attach(connection: Connection): void {
    this.connection = connection;
    this.listen();
    this.begin();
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
    return !isTls && this.checkWritten();
  }

  setPaused(paused: boolean): void {
    if (paused) this.socket.pause();
    else this.socket.resume();
  }

  end(linger: number): void {
    if (this.socket.destroyed) return;
    this.rememberPeer();
    this.linger = clock.setAlarm(this, linger);
    this.endSocket();
  }

  destroy(): void {
    this.rememberPeer();
    this.socket.destroy();
  }

  holdProcess(held: boolean): void {
    // A Duplex may have neither, and a socket that is connecting would queue a listener for each call.
    if (this.socket.connecting) return;
    if (held) this.socket.ref?.();
    else this.socket.unref?.();
  }

  onAlarm(): void {
    this.destroy();
  }

  onData(chunk: Buffer): void {
    // Payloads are views of it, and transferring one to a worker would empty the others.
    markAsUntransferable?.(chunk.buffer);
    this.connection.session.receive(chunk);
  }

  onLost(cause: Error | undefined): void {
    const { session } = this.connection;
    if (session.closedBy !== null) return;
    session.lost(session.opened ? connectionLost(cause) : this.failureToOpen(cause, session.bytesReceived > 0));
  }

  onClosed(): void {
    this.onLost(undefined);
    this.linger?.cancel(this);
    this.connection.onSocketClosed();
  }

  protected begin(): void {
    this.lazyPeer = null;
    // The session batches by itself, and Nagle's algorithm would only add delay.
    this.socket.setNoDelay?.(true);
    this.connection.session.start();
  }

  protected describe(): Peer {
    return describePeer(this.socket);
  }

  protected endSocket(): void {
    this.socket.end().resume();
  }

  /** Whether the system has taken all that was written. If not, the session hears when it has. */
  protected checkWritten(): boolean {
    const { socket } = this;
    if (!socket.writable) return false;
    if (socket.writableLength === 0) return true;
    socket.write(EMPTY, this.drainedCallback());
    return false;
  }

  protected failureToOpen(cause: Error | undefined, heardPeer: boolean): SocketyError {
    return socketFailure(cause, null, heardPeer);
  }

  protected listen(): void {
    const socket = this.socket as LinkedSocket;
    socket[LINK] = this;
    // The peer's end then leads to 'close', which is all that is listened for.
    socket.allowHalfOpen = false;
    socket.on('data', onData).on('error', onError).on('close', onClose);
  }

  /** Leaves a socket that has failed for another. */
  protected replace(socket: Socket): void {
    (this.socket as LinkedSocket)[LINK] = null;
    this.socket = socket;
    this.listen();
  }

  protected drainedCallback(): (error?: Error | null) => void {
    return (error) => {
      if (!error && !this.socket.destroyed) this.connection.session.drained();
    };
  }

  // Node keeps the address once asked, and cannot find it later. Asking at the start would cost every idle connection.
  private rememberPeer(): void {
    void this.socket.remoteAddress;
  }
}
