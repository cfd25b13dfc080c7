import { randomUUID } from 'node:crypto';
import type { BrokerOptions, ServiceBroker } from 'moleculer';
import { parseAddress } from 'sockety';
import { SocketyTransporter } from 'sockety/moleculer';
import { type Driver, defineDriver, type OperationsOn } from '../driver.js';
import { authority, tcpAddress } from '../network.js';
import { createBroker, jsonOperations, MsgpackrSerializer, msgpackOperations, service } from './moleculer-service.js';

function overSockety(serializer: () => BrokerOptions['serializer'], operations: OperationsOn<ServiceBroker>): Driver {
  return defineDriver<ServiceBroker>({
    async serve({ address }) {
      const transporter = new SocketyTransporter({ listen: authority(address) });
      const broker = createBroker({ nodeID: 'server', serializer: serializer(), transporter });
      broker.createService(service);
      await broker.start();
      return tcpAddress(parseAddress(String(transporter.address)));
    },
    async connect({ address }) {
      const transporter = new SocketyTransporter({ seeds: [authority(address)] });
      const broker = createBroker({ nodeID: randomUUID(), serializer: serializer(), transporter });
      await broker.start();
      await broker.waitForServices(service.name, 10_000, 10);
      return broker;
    },
    operations,
  });
}

export const driver = overSockety(() => new MsgpackrSerializer(), msgpackOperations);
export const json = overSockety(() => 'JSON', jsonOperations);
