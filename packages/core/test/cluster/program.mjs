// A clustered server. The primary prints its events as JSON, and restarts for each line of input.
import nodeCluster from 'node:cluster';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { createServer, Draft, MessageHandler } from 'sockety';
import { runCluster } from 'sockety/cluster';

const { folder, path, options, shortTimers } = JSON.parse(process.argv[2]);
const print = (event) => console.log(JSON.stringify(event));

if (shortTimers) {
  const { setTimeout: real } = globalThis;
  globalThis.setTimeout = (work, delay) => real(work, delay === 15_000 ? 2000 : delay);
}
// As on Windows, where any signal ends a process at once.
nodeCluster.on('fork', ({ process: child }) => {
  const kill = child.kill.bind(child);
  child.kill = () => kill('SIGKILL');
});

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
  if (fault === 'http') {
    const web = http.createServer(async (_, response) => {
      response.writeHead(200, { connection: 'close' }).write('begun, ');
      await once(process, 'SIGTERM');
      await setTimeout(50);
      response.end('done');
    });
    await once(web.listen(0, '127.0.0.1'), 'listening');
    return web;
  }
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
