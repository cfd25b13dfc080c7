// A broker in a process of its own, on the version of Moleculer that it is told. It prints its address.
const Module = require('node:module');
const { createHash } = require('node:crypto');
const { Readable } = require('node:stream');

const { version, nodeID, transporter: options } = JSON.parse(process.argv[2]);

// As if this version were the one installed under the name.
const resolve = Module._resolveFilename;
Module._resolveFilename = (name, ...rest) => resolve.call(Module, name === 'moleculer' ? version : name, ...rest);
const { ServiceBroker } = require('moleculer');
const { SocketyTransporter } = require('sockety/moleculer');

const transporter = new SocketyTransporter(options);
const broker = new ServiceBroker({ nodeID, transporter, logger: false });
const isOld = ServiceBroker.MOLECULER_VERSION.startsWith('0.14');
const streamOf = (context) => (isOld ? context.params : context.stream);
const callWith = (action, stream, nodeID) =>
  isOld ? broker.call(action, stream, { nodeID }) : broker.call(action, {}, { nodeID, stream });

async function digest(chunks) {
  const hash = createHash('sha1');
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest('hex');
}

const heard = [];
broker.createService({
  name: 'test',
  events: { note: (context) => void heard.push(context.params) },
  actions: {
    name: () => nodeID,
    heard: () => heard,
    echo: streamOf,
    hang: () => new Promise(() => {}),
    drip: () => new Readable({ read() {} }),
  },
});

const codeOf = (promise) => promise.then(String, (error) => error.type ?? error.message);
const call = (action, nodeID) => broker.call(action, {}, { nodeID });

/** What the test can ask for, by a line of JSON. */
const commands = {
  call,
  providers: () => broker.registry.getActionEndpoints('test.name').endpoints.map((endpoint) => endpoint.id),
  emit: (text) => broker.emit('note', text),
  broadcast: (text) => broker.broadcast('note', text),
  async streams(nodeID) {
    const chunks = Array.from({ length: 60 }, (_, i) => Buffer.alloc(i * 5000, i));
    const bytes = await callWith('test.echo', Readable.from(chunks, { objectMode: false }), nodeID);
    const objects = await callWith('test.echo', Readable.from([{ n: 1 }, { n: 2 }]), nodeID);
    return [(await digest(bytes)) === (await digest(chunks)), await objects.toArray()];
  },
  async objects(nodeID) {
    const source = Readable.from(Array.from({ length: 2000 }, (_, n) => ({ n })));
    return (await (await callWith('test.echo', source, nodeID)).toArray()).length;
  },
  async abandon(nodeID) {
    const source = new Readable({ read() {} });
    const echoed = await callWith('test.echo', source, nodeID);
    source.destroy();
    return codeOf(echoed.toArray());
  },
  async kill(nodeID, pid) {
    const pending = [codeOf(call('test.hang', nodeID)), codeOf((await call('test.drip', nodeID)).toArray())];
    process.kill(pid, 'SIGKILL');
    return Promise.all(pending);
  },
};

broker.start().then(async () => {
  console.log(transporter.address);
  for await (const line of require('node:readline').createInterface({ input: process.stdin })) {
    const [name, ...args] = JSON.parse(line);
    console.log(JSON.stringify((await commands[name](...args)) ?? null));
  }
  await broker.stop();
});
