import { randomUUID } from 'node:crypto';
import { createServer, type Server, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import type { BrokerOptions, ServiceBroker } from 'moleculer';
import { type Driver, defineDriver, type OperationsOn } from '../driver.js';
import { listen, tcpAddress } from '../network.js';
import { MiB } from '../workload.js';
import { createBroker, jsonOperations, MsgpackrSerializer, msgpackOperations, service } from './moleculer-service.js';

const SERVER_ID = 'server';

// The parts of the TCP transporter used here, which Moleculer's types leave out.
interface TcpReader {
  server: Server;
  opts: { host: string; port: number };
  onTcpClientConnected(socket: Socket): void;
}
interface TcpTransporter {
  opts: { port: number };
  getNodeAddress(node: { id: string; udpAddress?: string }): string;
  sendGossipRequest(): void;
}

// The transporter has no option for the host, and would listen on every interface.
const readerPath = join(dirname(require.resolve('moleculer')), 'src/transporters/tcp/tcp-reader.js');
require(readerPath).prototype.listen = async function (this: TcpReader) {
  const { host, port } = this.opts;
  this.server = createServer((socket) => this.onTcpClientConnected(socket));
  this.opts.port = tcpAddress(await listen(this.server, { host, port })).port;
};

function tcpBroker(options: BrokerOptions, tcp: { host: string; port: number; urls?: string[] }, serverHost: string) {
  const transporter = { type: 'TCP', options: { ...tcp, udpDiscovery: false, maxPacketSize: 64 * MiB } };
  const broker = createBroker({ ...options, transporter });
  const tx = broker.transit?.tx as unknown as TcpTransporter;
  // Nodes advertise the machine's name, which is not where they listen.
  tx.getNodeAddress = (node) => node.udpAddress ?? (node.id === SERVER_ID ? serverHost : tcp.host);
  return { broker, tx };
}

function overTcp(serializer: () => BrokerOptions['serializer'], operations: OperationsOn<ServiceBroker>): Driver {
  return defineDriver<ServiceBroker>({
    async serve({ address }) {
      const { host, port } = tcpAddress(address);
      const { broker, tx } = tcpBroker({ nodeID: SERVER_ID, serializer: serializer() }, { host, port }, host);
      broker.createService(service);
      await broker.start();
      return { host, port: tx.opts.port };
    },
    async connect({ address, clientHost }) {
      const { host, port } = tcpAddress(address);
      const tcp = { host: clientHost, port: 0, urls: [`${host}:${port}/${SERVER_ID}`] };
      const { broker, tx } = tcpBroker({ nodeID: randomUUID(), serializer: serializer() }, tcp, host);
      await broker.start();
      // Left alone, the first gossip would come after two seconds.
      tx.sendGossipRequest();
      await broker.waitForServices(service.name, 10_000, 10);
      return broker;
    },
    operations,
  });
}

export const driver = overTcp(() => new MsgpackrSerializer(), msgpackOperations);

export const json = overTcp(() => 'JSON', jsonOperations);
