import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import type { Socket } from 'node:net';
import { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { pack, unpack } from 'msgpackr';
import { type RawData, WebSocket, WebSocketServer } from 'ws';
import { defineDriver, type Source } from '../driver.js';
import { ignore, listen, origin } from '../network.js';
import { checkout, compute, eachFile, freshBytes, hold, type Order, transfer } from '../workload.js';

// A request is [id, action, data] and an answer [id, data]: MessagePack in a binary frame, or JSON in a text frame.
const OPTIONS = { perMessageDeflate: false, skipUTF8Validation: true, autoPong: false };
const BROADCAST_ID = -1;

function decode<Envelope>(frame: RawData, isBinary: boolean): Envelope {
  return isBinary ? unpack(frame as Buffer) : JSON.parse(frame.toString());
}

/** Joins the frames of one tick into one write, which ws does not do by itself. */
class Sender {
  private corked = false;

  constructor(
    readonly ws: WebSocket,
    readonly socket: Socket,
  ) {}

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

class Session extends Sender {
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
    hold(data).then((size) => this.send(pack([id, size])));
  }

  private receiveRequest(frame: RawData, isBinary: boolean): void {
    const [id, action, data] = decode<[number, string, unknown]>(frame, isBinary);
    const answer = this.handle(id, action, data);
    if (answer !== undefined) this.send(isBinary ? pack([id, answer]) : JSON.stringify([id, answer]));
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
        const frame = pack([BROADCAST_ID, data]);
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

function onMessage(this: WebSocket, frame: RawData, isBinary: boolean): void {
  sessionOf(this).receive(frame, isBinary);
}

function onPing(this: WebSocket): void {
  sessionOf(this).corkedForTick().pong();
}

class Client extends Sender {
  onBroadcast: (data: Buffer) => void = ignore;
  /** Pongs come in the order of their pings. */
  readonly pings: (() => void)[] = [];
  private readonly pending = new Map<number, (answer: never) => void>();
  private nextId = 0;

  receive(frame: RawData, isBinary: boolean): void {
    const [id, answer] = decode<[number, never]>(frame, isBinary);
    if (id === BROADCAST_ID) this.onBroadcast(answer);
    this.pending.get(id)?.(answer);
    this.pending.delete(id);
  }

  ask<Answer>(
    action: string,
    data: unknown = 0,
    encode: (envelope: unknown) => Buffer | string = pack,
  ): Promise<Answer> {
    return new Promise((resolve) => {
      this.pending.set(this.nextId, resolve);
      this.send(encode([this.nextId++, action, data]));
    });
  }

  tell(action: string, data: unknown = 0): Promise<unknown> {
    return new Promise((resolve) => this.send(pack([0, action, data]), resolve));
  }

  stream(source: Source): Promise<number> {
    const id = this.nextId++;
    const sink = new Writable({
      write: (chunk, _encoding, done) => {
        const frame = pack([id, 'chunk', chunk]);
        if (this.socket.writableNeedDrain) return this.send(frame, done);
        this.send(frame);
        done();
      },
      final: (done) => this.send(pack([id, 'end']), done),
    });
    return transfer(source, sink, new Promise<number>((resolve) => this.pending.set(id, resolve)));
  }
}

export const driver = defineDriver<Client>({
  serve({ address, tls }) {
    const server = tls ? https.createServer(tls) : http.createServer();
    new WebSocketServer({ ...OPTIONS, server }).on('error', ignore).on('connection', (ws, request) => {
      Object.assign(ws, { session: new Session(ws, request.socket) });
      ws.on('error', ignore).on('message', onMessage).on('ping', onPing);
    });
    return listen(server, address);
  },
  async connect(endpoint) {
    // With a mask of zeros, ws skips masking on both ends.
    const ws = new WebSocket(origin('ws', endpoint), {
      ...OPTIONS,
      ...endpoint.tls,
      generateMask: (mask) => mask.fill(0),
    });
    const [[response]] = await Promise.all([once(ws, 'upgrade'), once(ws, 'open')]);
    const client = new Client(ws, response.socket);
    ws.on('message', (frame, isBinary) => client.receive(frame, isBinary)).on('pong', () => client.pings.shift()?.());
    return client;
  },
  operations: {
    heartbeat: (client) =>
      new Promise<void>((resolve) => {
        client.pings.push(resolve);
        client.corkedForTick().ping();
      }),
    pass: (client) => client.tell('pass'),
    passed: (client) => client.ask('passed'),
    code: (client) => client.ask('code'),
    response: (client) => client.ask<string>('response').then((body) => body.length),
    msgpack: (client, order) => client.ask('order', order),
    json: (client, order) => client.ask('order', order, JSON.stringify),
    echo: (client, data) => client.ask('echo', data),
    upload: (client, data) => client.ask('upload', data),
    stream: (client, source) => client.stream(source),
    files: eachFile((client, file) => client.stream(file)),
    // ws has neither deadlines nor cancellation, so a caller can only stop waiting.
    compute: (client, timeout) => Promise.race([client.ask('compute').then(() => true), sleep(timeout, false)]),
    hold(client, data) {
      const answer = client.ask<number>('hold');
      client.send(data);
      return answer;
    },
    download: (client, size) => client.ask('download', size),
    subscribe(client, room, listener) {
      client.onBroadcast = listener;
      return client.ask('subscribe', room);
    },
    broadcast: (client, data) => client.tell('broadcast', data),
    close({ ws }) {
      ws.close();
      return once(ws, 'close');
    },
  },
});
