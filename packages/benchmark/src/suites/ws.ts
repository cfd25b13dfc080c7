import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { Writable } from 'node:stream';
import * as msgpackr from 'msgpackr';
import { type RawData, WebSocket, WebSocketServer } from 'ws';
import { type Driver, defineDriver, type Source } from '../driver.js';
import { ignore, listen, origin } from '../network.js';
import { knownRecords } from '../page.js';
import { answersWithin, eachFile, transfer } from '../workload.js';
import { BROADCAST_ID, type Format, onMessage, onPing, Sender, Session } from './ws-server.js';

const OPTIONS = { perMessageDeflate: false, skipUTF8Validation: true, autoPong: false };

class Client extends Sender {
  onBroadcast: (data: Buffer) => void = ignore;
  /** Pongs come in the order of their pings. */
  readonly pings: (() => void)[] = [];
  private readonly pending = new Map<number, (answer: never) => void>();
  private nextId = 0;

  receive(frame: RawData, isBinary: boolean): void {
    const [id, answer] = this.decode<[number, never]>(frame, isBinary);
    if (id === BROADCAST_ID) this.onBroadcast(answer);
    this.pending.get(id)?.(answer);
    this.pending.delete(id);
  }

  ask<Answer>(
    action: string,
    data: unknown = 0,
    encode: (envelope: unknown) => Buffer | string = this.format.pack,
  ): Promise<Answer> {
    return new Promise((resolve) => {
      this.pending.set(this.nextId, resolve);
      this.send(encode([this.nextId++, action, data]));
    });
  }

  tell(action: string, data: unknown = 0): Promise<unknown> {
    return new Promise((resolve) => this.send(this.format.pack([0, action, data]), resolve));
  }

  stream(source: Source): Promise<number> {
    const id = this.nextId++;
    const sink = new Writable({
      write: (chunk, _encoding, done) => {
        const frame = this.format.pack([id, 'chunk', chunk]);
        if (this.socket.writableNeedDrain) return this.send(frame, done);
        this.send(frame);
        done();
      },
      final: (done) => this.send(this.format.pack([id, 'end']), done),
    });
    return transfer(source, sink, new Promise<number>((resolve) => this.pending.set(id, resolve)));
  }
}

const createDriver = (format: Format): Driver =>
  defineDriver<Client>({
    serve({ address, tls }) {
      const server = tls ? https.createServer(tls) : http.createServer();
      new WebSocketServer({ ...OPTIONS, server }).on('error', ignore).on('connection', (ws, request) => {
        Object.assign(ws, { session: new Session(ws, request.socket, format) });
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
      const client = new Client(ws, response.socket, format);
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
      page: (client, size) => client.ask('page', size),
      echo: (client, data) => client.ask('echo', data),
      upload: (client, data) => client.ask('upload', data),
      stream: (client, source) => client.stream(source),
      files: eachFile((client, file) => client.stream(file)),
      // ws has neither deadlines nor cancellation, so a caller can only stop waiting.
      compute: (client, timeout) => answersWithin(timeout, client.ask('compute')),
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

export const driver = createDriver(msgpackr);
export const records = createDriver({
  pack: (value) => knownRecords.pack(value),
  unpack: (bytes) => knownRecords.unpack(bytes),
});
