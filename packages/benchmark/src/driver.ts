import type { Writable } from 'node:stream';
import type { Meter } from './measure/meter.js';
import type { Account } from './page.js';
import type { Order, Receipt } from './workload.js';

/** A TCP host and port, or the path of a Unix socket. */
export type Address = { host: string; port: number; path?: undefined } | { path: string };

/** Where a server is to listen. Port 0 asks for a free one. */
export interface Listener {
  address: Address;
  tls?: { key: string; cert: string };
}

/** Where a server listens, as a client sees it. */
export interface Endpoint {
  address: Address;
  tls?: { ca: string; servername: string };
  /** The client's own address, for a peer whose server connects back. */
  clientHost: string;
}

/** Bytes of a known size. `writeTo` respects backpressure and leaves the sink open. */
export interface Source {
  size: number;
  writeTo(sink: Writable): Promise<void>;
}

/** A file, held as bytes or as a path on disk. */
export interface SourceFile extends Source {
  name: string;
  content: Buffer | string;
}

/** All that scenarios ask of a connection. A suite runs the scenarios whose operations it has. */
export interface Operations {
  /** The protocol's own ping. */
  heartbeat(): Promise<unknown>;
  /** A one-way message. */
  pass(): Promise<unknown>;
  /** How many one-way messages of this connection the server has handled. */
  passed(): Promise<number>;
  /** The shortest answer of the protocol. Resolves with 0 for success. */
  code(): Promise<unknown>;
  /** A full response with no payload. Resolves with the payload's size. */
  response(): Promise<number>;
  msgpack(order: Order): Promise<Receipt>;
  json(order: Order): Promise<Receipt>;
  /** The server answers with a page of so many rows. */
  page(size: number): Promise<Account[]>;
  echo(data: Buffer): Promise<Buffer>;
  /** The server collects the data in one buffer, and answers with its size. */
  upload(data: Buffer): Promise<number>;
  /** The server counts and drops the bytes, and answers with the count. */
  stream(source: Source): Promise<number>;
  /** Like `stream`, for named files. */
  files(files: SourceFile[]): Promise<number>;
  /** Like `stream`, but the server never reads. */
  stall(source: Source): Promise<unknown>;
  /** The server computes for 5 ms. Resolves with false if the call timed out or was refused. */
  compute(timeout: number): Promise<boolean>;
  /** Like `upload`, but the server keeps the data for a while. The client makes no copy of it. */
  hold(data: Buffer): Promise<number>;
  /** The server answers with so many fresh bytes. */
  download(size: number): Promise<Buffer>;
  /** Joins a room, whose broadcasts then reach the listener. */
  subscribe(room: number, listener: (data: Buffer) => void): Promise<unknown>;
  /** Has the server send the data to everyone in this connection's room. */
  broadcast(data: Buffer): Promise<unknown>;
  /** The server streams `count` receipts for the order. Resolves with how many arrived right. */
  serverItems(order: Order, count: number): Promise<number>;
  /** Streams the order `count` times. Resolves with how many the server read. */
  clientItems(order: Order, count: number): Promise<number>;
  /** Streams the order `count` times, each answered by a receipt. Resolves with how many arrived right. */
  twoWayItems(order: Order, count: number): Promise<number>;
  close(): Promise<unknown>;
}

export type Operation = keyof Operations;

/** Calls to be made by a load generator, which runs its own loop. */
export interface GeneratedLoad {
  operation: Operation;
  inputs: readonly unknown[];
  endpoints: Endpoint[];
  concurrency: number;
}

interface ServerSide {
  /** Starts a server, and resolves with the address it took. */
  serve(listener: Listener): Promise<Address>;
  /** Starts a relay or gateway before the server, in a process of its own. Clients connect to it. */
  front?(listener: Listener, upstream: Endpoint): Promise<Address>;
}

/** Both ends of one library. Its process is killed after each row, so it needs no shutdown. */
export type Driver = ServerSide & { supports: Operation[] } & (
    | { connect(endpoint: Endpoint): Promise<Operations> }
    | { generate(load: GeneratedLoad, meter: Meter): Promise<void> }
  );

export type OperationsOn<Connection> = {
  [Name in Operation]?: (connection: Connection, ...args: Parameters<Operations[Name]>) => ReturnType<Operations[Name]>;
};

interface Definition<Connection> extends ServerSide {
  connect(endpoint: Endpoint): Promise<Connection>;
  operations: OperationsOn<Connection>;
}

/** Makes a driver from operations that take the library's own connection first. */
export function defineDriver<Connection>({ connect, operations, ...serverSide }: Definition<Connection>): Driver {
  const entries = Object.entries(operations) as [Operation, (connection: Connection) => unknown][];
  return {
    ...serverSide,
    supports: entries.map(([name]) => name),
    async connect(endpoint) {
      const connection = await connect(endpoint);
      const bound = entries.map(([name, operation]) => [name, operation.bind(undefined, connection)]);
      return Object.fromEntries(bound) as Operations;
    },
  };
}
