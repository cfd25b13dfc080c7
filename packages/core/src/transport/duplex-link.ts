import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { misuse } from '../errors.js';
import { clock } from '../platform.js';
import { SocketLink } from './socket-link.js';

/** Joins a session to any Duplex. Unlike a socket, one may keep what it is given, reuse what it gives, and call back at once. */
export class DuplexLink extends SocketLink {
  /** `method` is what it was given to. */
  constructor(duplex: Duplex, method: string) {
    if (typeof duplex?.write !== 'function' || typeof duplex.pause !== 'function')
      throw misuse(`${method}() takes a Duplex`);
    if (duplex.readableEncoding) throw misuse(`${method}() takes a Duplex of bytes, but this one has an encoding`);
    super(duplex as Socket);
  }

  override write(buffers: Uint8Array[]): boolean {
    clock.afterIo(
      (bytes) => this.socket.writable && this.socket.write(bytes, this.drainedCallback()),
      Buffer.concat(buffers),
    );
    return false;
  }

  override end(linger: number): void {
    // After the write that waits.
    clock.afterIo(() => super.end(linger), undefined);
  }

  override destroy(): void {
    clock.afterIo(() => super.destroy(), undefined);
  }

  override onData(chunk: Buffer): void {
    super.onData(Buffer.from(chunk));
  }

  protected override begin(): void {
    super.begin();
    this.socket.resume();
    if (this.socket.destroyed) clock.afterIo(() => this.onClosed(), undefined);
  }
}
