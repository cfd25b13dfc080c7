// A clustered server. The primary prints its events as JSON, and restarts for each line of input.
import nodeCluster from 'node:cluster';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { createServer, Draft, MessageHandler } from 'sockety';
import { runCluster } from 'sockety/cluster';

const { folder, path, options } = JSON.parse(process.argv[2]);
const print = (event) => console.log(JSON.stringify(event));

const handler = new MessageHandler()
  .rpc('pid', () => process.pid)
  .rpc('sleep', (milliseconds) => setTimeout(milliseconds))
  .rpc('hold', async (_, { connection }) => {
    await connection.send(Draft.for('go on?')()).response();
    return 'done';
  });

async function start() {
  const fault = readFileSync(join(folder, 'fault'), 'utf8');
  if (fault === 'throw') throw new Error('The database is away');
  if (fault === 'exit') process.exit(3);
  if (fault === 'hang') await setTimeout(60_000);
  const server = createServer().on('connection', (connection) => connection.on('message', handler));
  await server.listen(path ?? { port: 0, host: '127.0.0.1' });
  return fault === 'forget' ? undefined : server;
}

let port;
nodeCluster.on('listening', (_, address) => {
  port = address.port;
});

const cluster = await runCluster(start, options);
if (cluster !== null) {
  print({ port, pids: cluster.workers.map((worker) => worker.process.pid) });
  cluster.on('up', () => print({ up: Object.values(nodeCluster.workers).filter((worker) => !worker.isDead()).length }));
  cluster.on('down', ({ error, retryIn }) => print({ down: error.message, retryIn }));
  createInterface({ input: process.stdin }).on('line', () =>
    cluster.restart().then(
      () => print({ restarted: true }),
      (error) => print({ failed: error.message }),
    ),
  );
}
