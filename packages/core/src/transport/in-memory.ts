import { Duplex } from 'node:stream';
import type { Connection } from '../connection/connection.js';
import { CLIENT_OPTIONS, type ClientOptions } from '../connection/setup.js';
import { misuse } from '../errors.js';
import { checkOptionNames } from '../option-names.js';
import { connect } from './connect.js';
import { DuplexLink } from './duplex-link.js';
import { Server } from './server.js';
import { holdProcess } from './timers.js';

type Callback = (error?: Error | null) => void;

/** One end of a pipe in memory. A write is done once the other end wants more. */
class End extends Duplex {
  other!: End;
  private blocked: Callback | null = null;
  private releaseProcess: (() => void) | null = null;

  /** As a socket does, or the process could end while a call waits for its timeout. */
  ref(): void {
    if (!this.destroyed) this.releaseProcess ??= holdProcess();
  }

  unref(): void {
    this.releaseProcess?.();
    this.releaseProcess = null;
  }

  override _write(chunk: Buffer, _encoding: BufferEncoding, callback: Callback): void {
    if (this.other.destroyed || this.other.push(chunk)) callback();
    else this.blocked = callback;
  }

  override _read(): void {
    this.other.unblock();
  }

  override _final(callback: Callback): void {
    this.other.push(null);
    callback();
  }

  override _destroy(error: Error | null, callback: Callback): void {
    this.unref();
    this.other.push(null);
    this.other.unblock();
    callback(error);
  }

  private unblock(): void {
    const { blocked } = this;
    this.blocked = null;
    blocked?.();
  }
}

/** A connection to a server that need not listen. It runs the real protocol, authentication included. */
export function connectInMemory(server: Server, options: ClientOptions = {}): Connection {
  if (!(server instanceof Server)) throw misuse('connectInMemory() takes a server, made by createServer()');
  server.checkHandler();
  const [near, far] = [new End(), new End()];
  near.other = far;
  far.other = near;
  const connection = connect({ ...checkOptionNames(options, CLIENT_OPTIONS, 'connectInMemory'), socket: near });
  near.ref();
  server.adopt(new DuplexLink(far, 'connectInMemory'));
  return connection;
}
