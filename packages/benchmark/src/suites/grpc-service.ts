import type { Readable } from 'node:stream';
import * as grpc from '@grpc/grpc-js';
import { pack, unpack } from 'msgpackr';
import { ignore } from '../network.js';
import { knownRecords, pageOf } from '../page.js';
import { checkout, compute, countBytes, freshBytes, hold, type Order, pump } from '../workload.js';

// The payloads are those of the other suites, not protobuf, so that only the transports differ.
interface Codec {
  encode(value: unknown): Buffer;
  decode(bytes: Buffer): unknown;
}
const bytes: Codec = { encode: (value) => value as Buffer, decode: (value) => value };
export const msgpack: Codec = { encode: (value) => pack(value), decode: (value) => unpack(value) };
const records: Codec = { encode: (value) => knownRecords.pack(value), decode: (value) => knownRecords.unpack(value) };
const json: Codec = {
  encode: (value) => Buffer.from(JSON.stringify(value)),
  decode: (value) => JSON.parse(value.toString()),
};

export type Method = grpc.MethodDefinition<unknown, unknown>;

function method(name: string, request: Codec, response: Codec, streams?: 'request' | 'response' | 'both'): Method {
  return {
    path: `/Benchmark/${name}`,
    requestStream: streams === 'request' || streams === 'both',
    responseStream: streams === 'response' || streams === 'both',
    requestSerialize: request.encode,
    requestDeserialize: request.decode,
    responseSerialize: response.encode,
    responseDeserialize: response.decode,
  };
}

export const service = {
  msgpack: method('msgpack', msgpack, msgpack),
  json: method('json', json, json),
  page: method('page', msgpack, records),
  echo: method('echo', bytes, bytes),
  upload: method('upload', bytes, msgpack),
  stream: method('stream', bytes, msgpack, 'request'),
  stall: method('stall', bytes, msgpack, 'request'),
  compute: method('compute', bytes, msgpack),
  hold: method('hold', bytes, msgpack),
  download: method('download', msgpack, bytes),
  serverItems: method('serverItems', msgpack, msgpack, 'response'),
  clientItems: method('clientItems', msgpack, msgpack, 'request'),
  twoWayItems: method('twoWayItems', msgpack, msgpack, 'both'),
};

export function countItems<Item>(items: Readable, isRight: (item: Item) => boolean): Promise<number> {
  return new Promise((resolve, reject) => {
    let count = 0;
    items.on('data', (item: Item) => {
      if (isRight(item)) count++;
    });
    items.on('end', () => resolve(count)).on('error', reject);
  });
}

function unary<Input>(answer: (input: Input) => unknown): grpc.handleUnaryCall<Input, unknown> {
  return (call, done) => done(null, answer(call.request));
}

function consuming(read: (call: Readable) => Promise<number>): grpc.handleClientStreamingCall<unknown, number> {
  return (call, done) => read(call).then((count) => done(null, count), done);
}

export const implementation: grpc.UntypedServiceImplementation = {
  msgpack: unary(checkout),
  json: unary(checkout),
  page: unary(pageOf),
  echo: unary((data: Buffer) => data),
  upload: unary((data: Buffer) => data.length),
  stream: consuming(countBytes),
  stall: ignore,
  compute(call: grpc.ServerUnaryCall<Buffer, number>, done: grpc.sendUnaryData<number>) {
    // A turn later, so that a cancellation which came in the same read is seen first.
    setImmediate(() => {
      if (call.cancelled || Number(call.getDeadline()) <= Date.now()) done({ code: grpc.status.DEADLINE_EXCEEDED });
      else done(null, compute());
    });
  },
  hold(call: grpc.ServerUnaryCall<Buffer, number>, done: grpc.sendUnaryData<number>) {
    hold(call.request).then((size) => done(null, size));
  },
  download: unary(freshBytes),
  serverItems(call: grpc.ServerWritableStream<{ order: Order; count: number }, unknown>) {
    const { order, count } = call.request;
    pump(call, count, () => checkout(order)).then(() => call.end(), ignore);
  },
  clientItems: consuming((call) => countItems(call, (order: Order) => checkout(order).ok)),
  twoWayItems(call: grpc.ServerDuplexStream<Order, unknown>) {
    call.on('data', (order: Order) => call.write(checkout(order)) || call.pause());
    call.on('drain', () => call.resume()).on('end', () => call.end());
  },
};
