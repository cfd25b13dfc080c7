import { PassThrough, type Readable } from 'node:stream';
import { type BrokerOptions, type Context, Serializers, ServiceBroker, type ServiceSchema } from 'moleculer';
import { pack, unpack } from 'msgpackr';
import type { OperationsOn } from '../driver.js';
import { pageOf } from '../page.js';
import { checkout, countBytes, type Order, transfer } from '../workload.js';

// What a Moleculer suite needs, whatever its transporter.

/** Faster than the MessagePack serializers that Moleculer ships with. */
export class MsgpackrSerializer extends Serializers.Base {
  override serialize(packet: unknown): Buffer {
    return pack(packet);
  }

  override deserialize(bytes: Buffer): object {
    return unpack(bytes);
  }
}

export function createBroker(options: BrokerOptions): ServiceBroker {
  return new ServiceBroker({ logger: false, validator: false, internalServices: false, ...options });
}

const passedByNode = new Map<string | null, number>();

export const service: ServiceSchema = {
  name: 'bench',
  events: {
    pass: {
      context: true,
      handler: ({ nodeID }: Context) => void passedByNode.set(nodeID, (passedByNode.get(nodeID) ?? 0) + 1),
    },
  },
  actions: {
    passed: ({ nodeID }: Context) => passedByNode.get(nodeID) ?? 0,
    code: () => 0,
    response: () => '',
    order: ({ params }: Context<Order>) => checkout(params),
    page: ({ params }: Context<{ size: number }>) => pageOf(params.size),
    echo: ({ params }: Context<Buffer>) => params,
    upload: ({ params }: Context<Buffer>) => params.length,
    stream: ({ params }: Context<Readable>) => countBytes(params),
  },
};

/** The operations that carry no payload, and so suit any serializer. */
const plainOperations: OperationsOn<ServiceBroker> = {
  pass: (broker) => broker.emit('pass'),
  passed: (broker) => broker.call('bench.passed'),
  code: (broker) => broker.call('bench.code'),
  response: (broker) => broker.call<string>('bench.response').then((body) => body.length),
};

export const jsonOperations: OperationsOn<ServiceBroker> = {
  ...plainOperations,
  json: (broker, order) => broker.call('bench.order', order),
};

export const msgpackOperations: OperationsOn<ServiceBroker> = {
  ...plainOperations,
  msgpack: (broker, order) => broker.call('bench.order', order),
  page: (broker, size) => broker.call('bench.page', { size }),
  echo: (broker, data) => broker.call('bench.echo', data),
  upload: (broker, data) => broker.call('bench.upload', data),
  stream(broker, source) {
    const stream = new PassThrough();
    return transfer(source, stream, broker.call<number, Readable>('bench.stream', stream));
  },
};
