import type { Socket } from 'node:net';
import { type Duplex, finished } from 'node:stream';
import { misuse, show } from '../errors.js';
import { clock } from '../platform.js';
import { isBytes } from '../values/codec.js';
import { SocketLink } from './socket-link.js';
import { startTimer } from './timers.js';

/** How long a Duplex gets to finish its writes once the connection is over, in milliseconds. */
const LINGER = 1000;

const taken = new WeakSet<Duplex>();

/**
 * Joins a session to any Duplex. Unlike a socket, one may keep what it is given, reuse what it gives, call back at once,
 * throw, and never emit 'close'.
 */
export class DuplexLink extends SocketLink {
  private state: 'open' | 'ending' | 'closed' = 'open';

  /** `method` is what it was given to. */
  constructor(duplex: Duplex, method: string) {
    if (typeof duplex?.write !== 'function' || typeof duplex.pause !== 'function')
      throw misuse(`${method}() takes a Duplex`);
    if (duplex.readableEncoding) throw misuse(`${method}() takes a Duplex of bytes, but this one has an encoding`);
    if (taken.has(duplex))
      throw misuse(`${method}() was given a Duplex that another connection has: make one for each`);
    super(duplex as Socket);
    taken.add(duplex);
  }

  override write(buffers: Uint8Array[]): boolean {
    const bytes = Buffer.concat(buffers);
    this.later(() => (this.socket.writable ? this.socket.write(bytes, this.drainedCallback()) : this.end(LINGER)));
    return false;
  }

  override end(linger: number): void {
    if (this.state !== 'open') return;
    this.state = 'ending';
    this.later(() => (this.socket.destroyed ? this.onClosed() : super.end(linger)));
  }

  /** It is ended first, since destroying a Duplex need not tell its other end anything. */
  override destroy(): void {
    if (this.state === 'closed') return;
    this.end(LINGER);
    const stopTimer = startTimer(() => this.close(), LINGER);
    finished(this.socket, { readable: false }, () => {
      stopTimer();
      this.close();
    });
  }

  override onAlarm(): void {
    this.close();
  }

  override onData(chunk: Buffer): void {
    if (isBytes(chunk)) super.onData(Buffer.from(chunk));
    else this.fail(new TypeError(`The Duplex gave ${show(chunk)}, not bytes`));
  }

  override onClosed(): void {
    if (this.state === 'closed') return;
    this.state = 'closed';
    super.onClosed();
  }

  protected override begin(): void {
    const { socket } = this;
    super.begin();
    finished(socket, () => this.close());
    socket.resume().once('end', () => {
      this.onLost(undefined);
      this.end(LINGER);
    });
    if (!socket.readable || !socket.writable) this.later(() => this.fail(socket.errored ?? undefined));
  }

  /** In order, and outside the session, into which the Duplex could otherwise call back. */
  private later(work: () => unknown): void {
    clock.afterIo(() => {
      try {
        work();
      } catch (cause) {
        this.fail(cause as Error);
      }
    }, undefined);
  }

  private fail(cause: Error | undefined): void {
    this.onLost(cause);
    this.close();
  }

  private close(): void {
    this.later(() => super.destroy());
    this.later(() => this.onClosed());
  }
}
