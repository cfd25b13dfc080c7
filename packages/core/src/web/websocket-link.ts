import type { Connection, Transport } from '../connection/connection.js';
import { connectionLost, textRefused } from '../connection/link-failure.js';
import type { Peer } from '../connection/peer.js';
import { connectionFailed, describe, SocketyError } from '../errors.js';
import { formatAddress, type WebSocketAddress, withoutQuery } from '../pool/address.js';
import type { Alarm, Sleeper } from '../session/ports.js';
import { closingCause, cutIntoMessages, NORMAL_CLOSURE } from '../support/websocket-messages.js';
import { clock, ringLateAlarms } from './clock.js';
import { noteGarbage } from './garbage.js';

/**
 * What the browser may hold unsent. It never says when that has left, but a peer that reads this much grants more
 * credit, and that message wakes even a background tab.
 */
const HIGH_WATER_MARK = 4 * 1024 * 1024;
/** Milliseconds between looks at a full WebSocket, for when no message comes. */
const POLL_INTERVAL = 10;

/** Joins a session to the WebSocket of a browser. */
export class WebSocketLink implements Transport, Sleeper {
  readonly address: string;
  readonly peer: Peer;
  private connection!: Connection;
  /** Null once it has closed. */
  private socket: WebSocket | null = null;
  /** For the next look while the WebSocket is full, or for the end of the wait once it is closing. */
  private alarm: Alarm | null = null;
  /** The bytes that have come since the session asked for a pause, which a browser cannot make. Null if it has not. */
  private overrun: number | null = null;

  constructor(private readonly target: WebSocketAddress) {
    this.address = withoutQuery(target);
    this.peer = { address: undefined, port: target.port, certificate: undefined };
  }

  attach(connection: Connection): void {
    this.connection = connection;
    try {
      this.socket = new WebSocket(formatAddress(this.target));
    } catch (cause) {
      // Such as for ws:// from a page on https.
      clock.afterIo((error) => this.finish(error), connectionFailed(describe(cause), cause));
      return;
    }
    this.socket.binaryType = 'arraybuffer';
    this.socket.onopen = () => connection.session.start();
    this.socket.onmessage = ({ data }) => this.onMessage(data);
    this.socket.onclose = ({ code }) => this.finish(this.failure(closingCause(code)));
  }

  write(buffers: Uint8Array[]): boolean {
    const { socket } = this;
    if (socket?.readyState !== WebSocket.OPEN) return false;
    for (const message of cutIntoMessages(buffers)) socket.send(message as Uint8Array<ArrayBuffer>);
    if (socket.bufferedAmount <= HIGH_WATER_MARK) return true;
    this.setAlarm(POLL_INTERVAL);
    return false;
  }

  setPaused(paused: boolean): void {
    this.overrun = paused ? 0 : null;
  }

  /** The browser goes on sending what it holds, so the wait only bounds how long `close()` takes. */
  end(linger: number): void {
    if (this.socket === null) return;
    this.socket.close(NORMAL_CLOSURE);
    this.setAlarm(linger);
  }

  destroy(): void {
    this.socket?.close(NORMAL_CLOSURE);
    if (this.socket !== null) clock.afterIo(() => this.socket && this.finish(null), undefined);
  }

  onAlarm(): void {
    const { session } = this.connection;
    this.alarm = null;
    if (session.closedBy !== null) this.destroy();
    else if ((this.socket?.bufferedAmount ?? 0) > HIGH_WATER_MARK) this.setAlarm(POLL_INTERVAL);
    else session.drained();
  }

  private onMessage(data: ArrayBuffer | string): void {
    const { session } = this.connection;
    if (typeof data === 'string') session.fail(textRefused());
    else if (this.admits(data.byteLength)) {
      noteGarbage(data.byteLength);
      session.receive(Buffer.from(data));
    }
    if (session.closedBy !== null) return;
    if (this.alarm !== null && (this.socket?.bufferedAmount ?? 0) <= HIGH_WATER_MARK) {
      this.alarm.cancel(this);
      this.onAlarm();
    }
    // With its timers held back, the tab may not run again before the peer's next heartbeat, so it beats now.
    if (ringLateAlarms() && session.opened && !session.output.blocked) {
      session.output.heartbeat();
      session.output.commit();
    }
  }

  private admits(size: number): boolean {
    if (this.overrun === null) return true;
    const { session } = this.connection;
    this.overrun += size;
    if (this.overrun <= session.limits.maxBufferedBytes) return true;
    session.fail(new SocketyError('LIMIT_EXCEEDED', 'The peer sent over maxBufferedBytes that the page has not read'));
    return false;
  }

  private setAlarm(delay: number): void {
    this.alarm?.cancel(this);
    this.alarm = clock.setAlarm(this, delay);
  }

  private failure(cause: Error | undefined): SocketyError {
    if (this.connection.session.opened) return connectionLost(cause);
    // A browser hides the reason from the page.
    const guess = `${this.address} cannot be reached, or refuses this page's origin. The browser's console says which`;
    return connectionFailed(cause?.message ?? guess, cause);
  }

  private finish(error: SocketyError | null): void {
    const { socket, connection } = this;
    if (socket !== null) socket.onopen = socket.onmessage = socket.onclose = null;
    this.socket = null;
    this.alarm?.cancel(this);
    if (error !== null) connection.session.lost(error);
    connection.onSocketClosed();
  }
}
