import { type Connection, Draft, MessageHandler, subscribe, Topics } from 'sockety';
import { defineDriver } from '../driver.js';
import { dial, serve } from './sockety.js';

interface Publication {
  topic: string;
  data: Buffer;
}

const publish = Draft.for('publish').msgpack<Publication>();

function createHandler(): MessageHandler {
  const topics = new Topics();
  return new MessageHandler()
    .topics(topics)
    .rpc('publish', ({ topic, data }: Publication) => topics.publish(topic, data));
}

async function listen(events: AsyncIterable<Buffer>, listener: (data: Buffer) => void): Promise<void> {
  for await (const data of events) listener(data);
}

export const driver = defineDriver<{ connection: Connection; topic: string }>({
  serve: (listener) => serve(listener, createHandler),
  connect: async (endpoint) => ({ connection: await dial(endpoint), topic: '' }),
  operations: {
    subscribe(client, room, listener) {
      client.topic = `rooms/${room}`;
      const events = subscribe<Buffer>(client.connection, client.topic);
      // A gap fails the loop, and with it the worker and the row.
      void listen(events, listener);
      return events.ready();
    },
    broadcast: ({ connection, topic }, data) => connection.pass(publish({ data: { topic, data } })),
  },
});
