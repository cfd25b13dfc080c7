import http2 from 'node:http2';
import type { Readable, Writable } from 'node:stream';
import { promisify } from 'node:util';
import * as grpc from '@grpc/grpc-js';
import { unpack } from 'msgpackr';
import { defineDriver, type Source } from '../driver.js';
import { authority, ignore, tcpAddress } from '../network.js';
import { eachFile, isReceiptFor, MiB, type Order, pump, type Receipt, transfer } from '../workload.js';
import { countItems, implementation, type Method, msgpack, service } from './grpc-service.js';
import { bodyOf } from './http2.js';

const OPTIONS: grpc.ChannelOptions = {
  'grpc.max_receive_message_length': -1,
  'grpc.enable_channelz': 0,
  'grpc.enable_retries': 0,
  'grpc.enable_http_proxy': 0,
  // Without it, all the clients of a process share one connection.
  'grpc.use_local_subchannel_pool': 1,
  'grpc-node.flow_control_window': 16 * MiB,
};
/** Before each message: a flag for compression, and the length. */
const PREFIX_SIZE = 5;
const EMPTY = Buffer.alloc(0);

function call<Answer>(
  client: grpc.Client,
  method: Method,
  input: unknown,
  options: grpc.CallOptions = {},
): Promise<Answer> {
  return new Promise((resolve, reject) => {
    client.makeUnaryRequest(
      method.path,
      method.requestSerialize,
      method.responseDeserialize,
      input,
      options,
      (error, answer) => (error ? reject(error) : resolve(answer as Answer)),
    );
  });
}

/** A grpc-js client copies each message, which for a crowd of clients is more than a machine has. This one does not. */
async function callWithoutCopy(client: grpc.Client, method: Method, data: Buffer): Promise<number> {
  const session = http2.connect(`http://${client.getChannel().getTarget().replace('dns:', '')}`).on('error', ignore);
  const request = session.request({ ':method': 'POST', ':path': method.path, 'content-type': 'application/grpc' });
  const prefix = Buffer.alloc(PREFIX_SIZE);
  prefix.writeUInt32BE(data.length, 1);
  request.write(prefix);
  return unpack((await bodyOf(request.end(data))).subarray(PREFIX_SIZE));
}

function callWithStream(client: grpc.Client, method: Method, source: Source): Promise<number> {
  let sink!: Writable;
  const answer = new Promise<number>((resolve, reject) => {
    sink = client.makeClientStreamRequest(
      method.path,
      method.requestSerialize,
      method.responseDeserialize,
      (error, count) => (error ? reject(error) : resolve(count as number)),
    );
  });
  return transfer(source, sink, answer);
}

function orders(order: Order, count: number): Source {
  return { size: count, writeTo: (sink) => pump(sink, count, () => order) };
}

function countReceipts(receipts: Readable, order: Order): Promise<number> {
  return countItems(receipts, (receipt: Receipt) => isReceiptFor(receipt, order));
}

export const driver = defineDriver<grpc.Client>({
  async serve({ address, tls }) {
    const server = new grpc.Server(OPTIONS);
    server.addService(service, implementation);
    const credentials = tls
      ? grpc.ServerCredentials.createSsl(null, [
          { private_key: Buffer.from(tls.key), cert_chain: Buffer.from(tls.cert) },
        ])
      : grpc.ServerCredentials.createInsecure();
    const port = await promisify(server.bindAsync).call(server, authority(address), credentials);
    return { ...tcpAddress(address), port };
  },
  async connect({ address, tls }) {
    const credentials = tls ? grpc.credentials.createSsl(Buffer.from(tls.ca)) : grpc.credentials.createInsecure();
    const options = tls ? { ...OPTIONS, 'grpc.ssl_target_name_override': tls.servername } : OPTIONS;
    const client = new grpc.Client(authority(address), credentials, options);
    await promisify(client.waitForReady).call(client, Date.now() + 10_000);
    return client;
  },
  operations: {
    // gRPC has nothing shorter than an empty message.
    code: (client) => call<Buffer>(client, service.echo, EMPTY).then((answer) => answer.length),
    response: (client) => call<Buffer>(client, service.echo, EMPTY).then((answer) => answer.length),
    msgpack: (client, order) => call(client, service.msgpack, order),
    json: (client, order) => call(client, service.json, order),
    page: (client, size) => call(client, service.page, size),
    echo: (client, data) => call(client, service.echo, data),
    upload: (client, data) => call(client, service.upload, data),
    stream: (client, source) => callWithStream(client, service.stream, source),
    files: eachFile((client, file) => callWithStream(client, service.stream, file)),
    stall: (client, source) => callWithStream(client, service.stall, source),
    compute: (client, timeout) =>
      call(client, service.compute, EMPTY, { deadline: Date.now() + timeout }).then(
        () => true,
        () => false,
      ),
    hold: (client, data) => callWithoutCopy(client, service.hold, data),
    download: (client, size) => call(client, service.download, size),
    serverItems(client, order, count) {
      const receipts = client.makeServerStreamRequest(service.serverItems.path, msgpack.encode, msgpack.decode, {
        order,
        count,
      });
      return countReceipts(receipts, order);
    },
    clientItems: (client, order, count) => callWithStream(client, service.clientItems, orders(order, count)),
    twoWayItems(client, order, count) {
      const duplex = client.makeBidiStreamRequest(service.twoWayItems.path, msgpack.encode, msgpack.decode);
      return transfer(orders(order, count), duplex, countReceipts(duplex, order));
    },
    close: async (client) => client.close(),
  },
});
