import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { Socket } from 'node:net';
import { reset } from '../../http/client.js';
import { createGateway } from '../../http/index.js';
import { createPool, DEFAULT_LIMITS, formatAddress, type Pool } from '../../index.js';
import { CODEC_HELP, CONNECT_HELP, parseCodec } from '../client.js';
import { defineCommand, parseCount, parseDuration, stopped } from '../command.js';
import { ENDPOINT_OPTIONS, readAddress, readEndpoint } from '../endpoint.js';
import { messageOf, UsageError } from '../failure.js';
import { boundAddress } from '../listener.js';
import { note } from '../terminal.js';

const IDLE_SWEEP_INTERVAL = 50;

/** Reports each change, rather than each attempt to reconnect. */
function reportChanges(pool: Pool): void {
  let last = '';
  const report = (line: string): void => {
    if (line !== last) note(line);
    last = line;
  };
  pool.on('up', ({ address }) => report(`${address} is up`));
  pool.on('down', ({ address, error }) => report(`${address} is down: ${messageOf(error)}`));
}

function socketsOf(server: Server): ReadonlySet<Socket> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));
  return sockets;
}

/** Lets the requests under way finish, for as long as a Sockety server would. */
async function drain(server: Server, sockets: ReadonlySet<Socket>): Promise<void> {
  // A keep-alive connection that is busy now would otherwise stay open after its response.
  const sweep = setInterval(() => server.closeIdleConnections(), IDLE_SWEEP_INTERVAL);
  const grace = setTimeout(() => sockets.forEach(reset), DEFAULT_LIMITS.closeTimeout);
  await new Promise((resolve) => server.close(resolve));
  clearInterval(sweep);
  clearTimeout(grace);
}

export const gateway = defineCommand({
  summary: "Serve an upstream's actions over HTTP, as POST /<action>",
  usage: 'gateway <upstream> --listen <host:port> --allow <pattern> [options]',
  help: `  --listen <addr>   where to serve HTTP; a port alone means loopback
  --allow <pattern> actions to expose, where * is any text; repeatable
  --header <name>   a request header to pass on as metadata; repeatable
  --max-body <n>    bytes of a JSON body; 1 MiB by default
  --max-upload <n>  bytes of a binary body; no limit by default
  --max-item <n>    bytes of one item of a reply; 4 MiB by default
  --uploads <n>     binary bodies under way at once; 1024 by default
  --memory <n>      bytes of JSON bodies and replies held; 128 MiB by default
  --stall <time>    how long a body may pause; 60s by default
${CODEC_HELP}
  --timeout <time>  for each call, such as 500ms, 5s or 2m

Toward the upstream:
${CONNECT_HELP}`,
  arity: [1, 1],
  options: {
    ...ENDPOINT_OPTIONS,
    listen: { type: 'string' },
    allow: { type: 'string', multiple: true },
    header: { type: 'string', multiple: true },
    'max-body': { type: 'string' },
    'max-upload': { type: 'string' },
    'max-item': { type: 'string' },
    uploads: { type: 'string' },
    memory: { type: 'string' },
    stall: { type: 'string' },
    codec: { type: 'string' },
  },
  async run([upstream], values, stop) {
    const { address, pems, token, timeout } = readEndpoint(upstream, values);
    if (values.listen === undefined) throw new UsageError('Say where to serve, with --listen <host:port>');
    if (values.allow === undefined) throw new UsageError("Say what to expose, as in --allow 'orders/*'");
    const front = readAddress(values.listen.replace(/^http:\/\//, ''));
    if (front.protocol !== 'tcp' && front.protocol !== 'unix')
      throw new UsageError(`--listen serves plain HTTP, so it takes no ${front.protocol}:// address`);
    const options = {
      allow: values.allow,
      headers: values.header,
      maxBodySize: parseCount('--max-body', values['max-body']),
      maxUploadSize: parseCount('--max-upload', values['max-upload']),
      maxItemSize: parseCount('--max-item', values['max-item']),
      maxUploads: parseCount('--uploads', values.uploads),
      maxBufferedBytes: parseCount('--memory', values.memory),
      stallTimeout: values.stall === undefined ? undefined : parseDuration('--stall', values.stall),
      codec: parseCodec(values.codec),
      timeout,
      onError: (error: unknown) => note(`A request failed: ${messageOf(error)}`),
    };

    const pool = createPool(formatAddress(address), { ...pems, credentials: token });
    try {
      reportChanges(pool);
      const server = createServer(createGateway(pool, options));
      const sockets = socketsOf(server);
      // Node would cut an upload after five minutes. The gateway cuts one that stalls, and headers keep their own limit.
      server.requestTimeout = 0;
      await once(server.listen(front), 'listening');
      server.on('error', options.onError);
      note(`Listening on ${formatAddress(boundAddress(front, server.address())).replace(/^tcp/, 'http')}`);
      await stopped(stop);
      await drain(server, sockets);
    } finally {
      pool.destroy();
    }
  },
});
