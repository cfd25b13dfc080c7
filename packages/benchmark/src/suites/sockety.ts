import type { Readable } from 'node:stream';
import {
  type Connection,
  type ConnectionOptions,
  connect,
  createSecureServer,
  createServer,
  Draft,
  FastReply,
  FileTransfer,
  type Message,
  MessageHandler,
  ResponseDraft,
  type Server,
  secureConnect,
} from 'sockety';
import {
  type Address,
  defineDriver,
  type Endpoint,
  type Listener,
  type OperationsOn,
  type Source,
  type SourceFile,
} from '../driver.js';
import { BACKLOG, boundAddress, ignore } from '../network.js';
import { pageOf } from '../page.js';
import {
  checkout,
  compute,
  countBytes,
  freshBytes,
  hold,
  type Order,
  type Receipt,
  sum,
  transfer,
} from '../workload.js';

const requests = {
  pass: Draft.for('pass')(),
  passed: Draft.for('passed')(),
  code: Draft.for('code')(),
  response: Draft.for('response')(),
  msgpack: Draft.for('msgpack').msgpack<Order>(),
  json: Draft.for('json').json<Order>(),
  echo: Draft.for('echo').data(),
  upload: Draft.for('upload').data(),
  stream: Draft.for('stream').stream()(),
  files: Draft.for('files').files(),
  stall: Draft.for('stall').stream()(),
  compute: Draft.for('compute')(),
  hold: Draft.for('hold').data(),
  download: Draft.for('download').msgpack<number>(),
  subscribe: Draft.for('subscribe').msgpack<number>(),
  broadcast: Draft.for('broadcast').data(),
};

const responses = {
  empty: new ResponseDraft()(),
  msgpack: new ResponseDraft().msgpack<Receipt | number>(),
  json: new ResponseDraft().json<Receipt>(),
  data: new ResponseDraft().data(),
};

function respondWith(message: Message, data: Receipt | number): void {
  message.respond(responses.msgpack({ data }));
}

export async function answerOrder(message: Message): Promise<void> {
  respondWith(message, checkout(await message.msgpack<Order>()));
}

function streamOf({ stream }: Message): Readable {
  if (!stream) throw new Error('The message has no stream');
  return stream;
}

/** The server's side of every operation. */
export function createHandler(server: Server): MessageHandler {
  const passed = new WeakMap<Connection, { count: number }>();
  const rooms = new WeakMap<Connection, number>();
  return new MessageHandler()
    .action('pass', ({ connection }) => {
      const counter = passed.get(connection);
      if (counter) counter.count++;
      else passed.set(connection, { count: 1 });
    })
    .action('passed', (message) => respondWith(message, passed.get(message.connection)?.count ?? 0))
    .action('code', () => FastReply.Accept)
    .action('response', (message) => void message.respond(responses.empty))
    .action('msgpack', answerOrder)
    .action(
      'json',
      async (message) => void message.respond(responses.json({ data: checkout(await message.json<Order>()) })),
    )
    .rpc('page', pageOf)
    .action('echo', async (message) => void message.respond(responses.data({ data: await message.dataBuffer() })))
    .action('upload', async (message) => respondWith(message, (await message.dataBuffer()).length))
    .action('stream', async (message) => respondWith(message, await countBytes(streamOf(message))))
    .action('files', async (message) => respondWith(message, sum(await Promise.all(message.files().map(countBytes)))))
    .action('stall', (message) => new Promise<void>((_, reject) => streamOf(message).on('error', reject).read(0)))
    .action('compute', compute)
    .action('hold', async (message) => respondWith(message, await hold(await message.dataBuffer())))
    .action('download', async (message) => {
      message.respond(responses.data({ data: freshBytes(await message.msgpack<number>()) }));
    })
    .action('subscribe', async (message) => {
      rooms.set(message.connection, await message.msgpack<number>());
      return FastReply.Accept;
    })
    .action('broadcast', async (message) => {
      const room = rooms.get(message.connection);
      const outgoing = requests.broadcast({ data: await message.dataBuffer() });
      await server.broadcast(outgoing, (connection) => rooms.get(connection) === room);
    });
}

export async function serve(
  { address, tls }: Listener,
  handlerFor: (server: Server) => MessageHandler,
): Promise<Address> {
  const server = tls ? createSecureServer(tls) : createServer();
  const handler = handlerFor(server);
  server.on('connection', (connection) => connection.on('message', handler).on('error', ignore));
  await server.listen({ ...address, backlog: BACKLOG });
  return boundAddress(address, server.address());
}

export async function dial({ address, tls }: Endpoint, options?: ConnectionOptions): Promise<Connection> {
  const connection = tls ? secureConnect({ ...address, ...tls, ...options }) : connect({ ...address, ...options });
  await connection.ready();
  return connection;
}

type Reply = Awaited<ReturnType<ReturnType<Connection['send']>['response']>>;

function full(reply: Reply): Exclude<Reply, number> {
  if (typeof reply === 'number') throw new Error(`Got fast reply ${reply} in place of a response`);
  return reply;
}

export const readReceipt = (reply: Reply): Promise<Receipt> => full(reply).msgpack<Receipt>();
const readNumber = (reply: Reply): Promise<number> => full(reply).msgpack<number>();
const readJson = (reply: Reply): Promise<Receipt> => full(reply).json<Receipt>();
const readBytes = (reply: Reply): Promise<Buffer> => full(reply).dataBuffer();
const readSize = (reply: Reply): number => full(reply).dataSize;

function sendStream(connection: Connection, outgoing: typeof requests.stream, source: Source): Promise<number> {
  const request = connection.send(outgoing);
  return transfer(source, request.stream, request.response().then(readNumber));
}

function toTransfer({ name, content }: SourceFile): FileTransfer | Promise<FileTransfer> {
  return typeof content === 'string' ? FileTransfer.fs(content, name) : FileTransfer.buffer(content, name);
}

export const operations: OperationsOn<Connection> = {
  heartbeat: (connection) => connection.ping(),
  pass: (connection) => connection.pass(requests.pass),
  passed: (connection) => connection.send(requests.passed).response().then(readNumber),
  code: (connection) => connection.send(requests.code).response(),
  response: (connection) => connection.send(requests.response).response().then(readSize),
  msgpack: (connection, data) => connection.send(requests.msgpack({ data })).response().then(readReceipt),
  json: (connection, data) => connection.send(requests.json({ data })).response().then(readJson),
  page: (connection, size) => connection.call('page', size),
  echo: (connection, data) => connection.send(requests.echo({ data })).response().then(readBytes),
  upload: (connection, data) => connection.send(requests.upload({ data })).response().then(readNumber),
  stream: (connection, source) => sendStream(connection, requests.stream, source),
  stall: (connection, source) => sendStream(connection, requests.stall, source),
  async files(connection, sources) {
    const files = await Promise.all(sources.map(toTransfer));
    return readNumber(await connection.send(requests.files({ files })).response());
  },
  compute: (connection, timeout) =>
    connection
      .send(requests.compute, { timeout })
      .response()
      .then(
        (code) => code === FastReply.Accept,
        () => false,
      ),
  hold: (connection, data) => connection.send(requests.hold({ data })).response().then(readNumber),
  download: (connection, data) => connection.send(requests.download({ data })).response().then(readBytes),
  subscribe(connection, room, listener) {
    connection.on('message', (message) => void message.dataBuffer().then(listener));
    return connection.send(requests.subscribe({ data: room })).response();
  },
  broadcast: (connection, data) => connection.pass(requests.broadcast({ data })),
  close: (connection) => connection.close(),
};

export const driver = defineDriver({ serve: (listener) => serve(listener, createHandler), connect: dial, operations });
