import type { Socket } from 'node:net';
import type { RawData, WebSocket } from 'ws';
import { pageOf } from '../page.js';
import { checkout, compute, freshBytes, hold, type Order } from '../workload.js';

// A request is [id, action, data] and an answer [id, data]: MessagePack in a binary frame, or JSON in a text frame.
export const BROADCAST_ID = -1;

export interface Format {
  pack(value: unknown): Buffer;
  unpack(bytes: Buffer): unknown;
}

/** Joins the frames of one tick into one write, which ws does not do by itself. */
export class Sender {
  private corked = false;

  constructor(
    readonly ws: WebSocket,
    readonly socket: Socket,
    readonly format: Format,
  ) {}

  decode<Envelope>(frame: RawData, isBinary: boolean): Envelope {
    return isBinary ? (this.format.unpack(frame as Buffer) as Envelope) : JSON.parse(frame.toString());
  }

  send(frame: Buffer | string, done?: (error?: Error) => void): void {
    this.corkedForTick().send(frame, done);
  }

  corkedForTick(): WebSocket {
    if (!this.corked) {
      this.corked = true;
      this.socket.cork();
      process.nextTick(Sender.uncork, this);
    }
    return this.ws;
  }

  private static uncork(sender: Sender): void {
    sender.corked = false;
    sender.socket.uncork();
  }
}

const rooms = new Map<number, Session[]>();

export class Session extends Sender {
  private passed = 0;
  private room: Session[] | undefined;
  private streams: Map<number, number> | undefined;
  /** The call whose data is the next frame. */
  private holding: number | undefined;

  receive(frame: RawData, isBinary: boolean): void {
    if (this.holding === undefined) this.receiveRequest(frame, isBinary);
    else this.receiveData(this.holding, frame as Buffer);
  }

  private receiveData(id: number, data: Buffer): void {
    this.holding = undefined;
    hold(data).then((size) => this.send(this.format.pack([id, size])));
  }

  private receiveRequest(frame: RawData, isBinary: boolean): void {
    const [id, action, data] = this.decode<[number, string, unknown]>(frame, isBinary);
    const answer = this.handle(id, action, data);
    if (answer !== undefined) this.send(isBinary ? this.format.pack([id, answer]) : JSON.stringify([id, answer]));
  }

  private handle(id: number, action: string, data: unknown): unknown {
    switch (action) {
      case 'pass':
        return void this.passed++;
      case 'passed':
        return this.passed;
      case 'code':
        return 0;
      case 'response':
        return '';
      case 'order':
        return checkout(data as Order);
      case 'page':
        return pageOf(data as number);
      case 'echo':
        return data;
      case 'upload':
        return (data as Buffer).length;
      case 'compute':
        return compute();
      case 'hold':
        this.holding = id;
        return undefined;
      case 'download':
        return freshBytes(data as number);
      case 'chunk':
        this.streams ??= new Map();
        return void this.streams.set(id, (this.streams.get(id) ?? 0) + (data as Buffer).length);
      case 'end': {
        const size = this.streams?.get(id) ?? 0;
        this.streams?.delete(id);
        return size;
      }
      case 'subscribe':
        this.room = rooms.get(data as number) ?? [];
        rooms.set(data as number, this.room);
        return this.room.push(this);
      case 'broadcast': {
        const frame = this.format.pack([BROADCAST_ID, data]);
        for (const member of this.room ?? []) member.send(frame);
        return undefined;
      }
      default:
        throw new Error(`Unknown action ${action}`);
    }
  }
}

// Listeners shared by all connections, which keeps idle ones small.
const sessionOf = (ws: WebSocket): Session => (ws as WebSocket & { session: Session }).session;

export function onMessage(this: WebSocket, frame: RawData, isBinary: boolean): void {
  sessionOf(this).receive(frame, isBinary);
}

export function onPing(this: WebSocket): void {
  sessionOf(this).corkedForTick().pong();
}
