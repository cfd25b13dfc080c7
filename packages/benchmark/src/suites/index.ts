import type { Driver } from '../driver.js';

export interface Suite {
  name: string;
  about: string;
  /** Ratios are taken to the best `peer`. A `baseline` shows what the machine can do, and is nobody's rival. */
  kind: 'sockety' | 'peer' | 'baseline';
  transport: 'tcp' | 'tls' | 'unix';
  /** Whether the default run has it. */
  headline?: boolean;
  /** A suite against which this one is compared, wherever both ran. */
  reference?: string;
  /** Limits the suite to these scenarios. */
  only?: string[];
  /** Lazy, so that a worker holds only the library it measures. */
  load(): Promise<Driver>;
}

/** The suite on TCP, and its twin on TLS. */
function withTls(suite: Omit<Suite, 'transport'>): Suite[] {
  const { name, about, reference } = suite;
  const secure = { name: `${name}-tls`, about: `${about}, over TLS`, reference: reference && `${reference}-tls` };
  return [
    { ...suite, transport: 'tcp' },
    { ...suite, ...secure, transport: 'tls', headline: false },
  ];
}

function peer(name: string, about: string, load: Suite['load']): Suite {
  return { name, about, kind: 'peer', transport: 'tcp', headline: true, load };
}

/** A peer that has a place in a few scenarios only. */
function specialist(name: string, about: string, only: string[], load: Suite['load']): Suite {
  return { ...peer(name, about, load), headline: false, only };
}

/** Another way to make Sockety's small calls, compared with the plain one. */
function variant(name: string, about: string, load: Suite['load']): Suite {
  return { name, about, kind: 'sockety', transport: 'tcp', reference: 'sockety', only: ['code', 'msgpack'], load };
}

/** A Moleculer suite on our transporter, compared with its twin on Moleculer's own. */
function transporter(twin: string, load: Suite['load']): Suite {
  const about = `The suite ${twin} on Sockety's transporter`;
  return { name: `${twin}-sockety`, about, kind: 'sockety', transport: 'tcp', reference: twin, load };
}

const ROWS = ['rows-5', 'rows-50', 'rows-50-1gbit'];
const WEB = ['code', 'msgpack', 'msgpack-16', 'serial', ...ROWS, 'broadcast'];

const loadSockety = async (): Promise<Driver> => (await import('./sockety.js')).driver;
const services = () => import('./sockety-services.js');
const tracing = () => import('./sockety-traced.js');
const socketIo = () => import('./socket-io.js');
const variants = () => import('./sockety-variants.js');

export const suites: Suite[] = [
  ...withTls({
    name: 'sockety',
    about: 'Sockety',
    kind: 'sockety',
    headline: true,
    reference: 'net',
    load: loadSockety,
  }),
  { name: 'sockety-unix', about: 'Sockety, on a Unix socket', kind: 'sockety', transport: 'unix', load: loadSockety },
  variant('sockety-actions', 'Sockety with 1,000 action names', async () => (await variants()).manyActions()),
  variant('sockety-middleware', 'Sockety with three middleware steps', async () => (await variants()).withMiddleware()),
  variant('sockety-timeout', 'Sockety with a timeout on every call', async () => (await variants()).withTimeout()),
  {
    ...variant('sockety-relay', 'Sockety through a relay', async () => (await import('./sockety-relay.js')).driver),
    only: ['code', 'msgpack', 'stream-64k', 'paused-reader'],
  },
  variant('sockety-call', 'Sockety with call() and rpc()', async () => (await services()).called),
  {
    ...variant('sockety-typed', 'Sockety with a contract and a typed client', async () => (await services()).typed),
    only: ['msgpack', 'items-server', 'items-client', 'items-two-way'],
  },
  variant('sockety-traced', 'Sockety with OpenTelemetry on', async () => (await tracing()).traced(1)),
  variant('sockety-unsampled', 'The same, with nothing sampled', async () => (await tracing()).traced(0)),
  variant('sockety-sdk', "Sockety with only the SDK's own calls around it", async () => (await tracing()).sdkAlone(1)),
  variant('sockety-sdk-unsampled', 'The same, with nothing sampled', async () => (await tracing()).sdkAlone(0)),
  {
    ...variant(
      'sockety-gateway',
      'The HTTP gateway before a Sockety service, driven by autocannon',
      async () => (await import('./sockety-gateway.js')).driver,
    ),
    reference: 'http1-proxy',
    only: ['json'],
  },
  {
    ...variant('sockety-topics', "Sockety's topics", async () => (await import('./sockety-topics.js')).driver),
    only: ['broadcast'],
  },
  {
    ...variant('sockety-ws', 'Sockety over WebSockets', async () => (await import('./sockety-websocket.js')).driver),
    only: WEB,
  },
  variant('sockety-pool', 'Sockety through a pool', async () => (await import('./sockety-pool.js')).drafts),
  variant('sockety-pool-call', "A pool's call()", async () => (await import('./sockety-pool.js')).calls),
  ...withTls(peer('ws', 'ws with MessagePack envelopes', async () => (await import('./ws.js')).driver)),
  specialist(
    'ws-records',
    'ws, with the keys of rows known to both ends',
    ROWS,
    async () => (await import('./ws.js')).records,
  ),
  specialist('socketio', 'socket.io with its JSON parser', WEB, async () => (await socketIo()).json),
  specialist('socketio-msgpack', 'socket.io with its MessagePack parser', WEB, async () => (await socketIo()).msgpack),
  specialist('connect', 'connect-es with protobuf', WEB, async () => (await import('./connect.js')).driver),
  ...withTls(peer('http1', 'node:http driven by autocannon', async () => (await import('./http1.js')).driver)),
  ...withTls(peer('http2', 'node:http2 on its core API', async () => (await import('./http2.js')).driver)),
  ...withTls(peer('fastify', 'Fastify called with fetch', async () => (await import('./fastify.js')).driver)),
  ...withTls(peer('grpc', '@grpc/grpc-js', async () => (await import('./grpc.js')).driver)),
  peer('moleculer', 'Moleculer on its TCP transporter', async () => (await import('./moleculer.js')).driver),
  {
    ...peer('moleculer-json', 'Moleculer with its JSON serializer', async () => (await import('./moleculer.js')).json),
    headline: false,
  },
  transporter('moleculer', async () => (await import('./moleculer-sockety.js')).driver),
  transporter('moleculer-json', async () => (await import('./moleculer-sockety.js')).json),
  {
    name: 'http1-proxy',
    about: 'A keep-alive node:http reverse proxy before node:http, driven by autocannon',
    kind: 'baseline',
    transport: 'tcp',
    only: ['json'],
    load: async () => (await import('./http1.js')).proxied,
  },
  ...withTls({
    name: 'net',
    about: 'A bare net pipe with the same source and sink',
    kind: 'baseline',
    headline: true,
    load: async () => (await import('./net.js')).driver,
  }),
];

export function findSuite(name: string): Suite {
  const suite = suites.find((candidate) => candidate.name === name);
  if (!suite) throw new Error(`There is no suite named ${JSON.stringify(name)}`);
  return suite;
}
