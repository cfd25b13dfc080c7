import { access, constants, mkdir } from 'node:fs/promises';
import { SocketyError } from '../../index.js';
import { limitTime } from '../client.js';
import { defineCommand, stopped } from '../command.js';
import { ENDPOINT_OPTIONS, readEndpoint } from '../endpoint.js';
import { messageOf, UsageError } from '../failure.js';
import { Delivery } from '../files/delivery.js';
import { listen } from '../listener.js';
import { note } from '../terminal.js';

async function prepare(folder: string): Promise<void> {
  try {
    await mkdir(folder, { recursive: true });
    await access(folder, constants.W_OK);
  } catch (error) {
    throw new UsageError(`Cannot save into ${folder}: ${messageOf(error)}`);
  }
}

export const receive = defineCommand({
  summary: 'Save what "sockety send" sends, and print each path',
  usage: 'receive <address> --out <folder> [options]',
  help: `  --out <folder>    where to save; made if it is missing
  --overwrite       replace files that exist
  --once            exit after one transfer, with 0 if it was whole
  --cert <file>     listen on TLS with this certificate
  --key <file>      its key
  --ca <file>       require a client certificate from this authority
  --token <text>    require this token; by default $SOCKETY_TOKEN
  --timeout <time>  for each sender's whole transfer, such as 30s or 2m`,
  arity: [1, 1],
  options: { ...ENDPOINT_OPTIONS, out: { type: 'string' }, overwrite: { type: 'boolean' }, once: { type: 'boolean' } },
  async run([address], values, stop) {
    const { out: folder, overwrite = false, once = false } = values;
    if (!folder) throw new UsageError('Say where to save, with --out <folder>');
    const endpoint = readEndpoint(address, values);
    await prepare(folder);
    const server = await listen(endpoint);

    const underWay = new Set<Promise<void>>();
    const first = new Promise<void>((resolve) => {
      server.on('connection', (connection) => {
        limitTime(connection, endpoint.timeout);
        const onBegin = (): void => (once ? resolve(outcome) : undefined);
        const outcome: Promise<void> = new Delivery({ folder, overwrite }, onBegin).serve(connection);
        const settled: Promise<void> = outcome
          .catch((error: unknown) => (once ? undefined : note(`sockety: ${messageOf(error)}`)))
          .finally(() => underWay.delete(settled));
        underWay.add(settled);
      });
    });
    try {
      await Promise.race([first, stopped(stop)]);
      if (once) stop.throwIfAborted();
    } finally {
      const reason = new SocketyError('CONNECTION_CLOSED', 'The receiver was stopped');
      for (const client of server.clients) client.destroy(reason);
      server.destroy();
      // Each removes its temporary files.
      await Promise.all(underWay);
    }
  },
});
