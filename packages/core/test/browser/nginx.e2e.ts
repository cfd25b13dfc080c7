import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createPool } from 'sockety';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { until } from '../support/command.js';
import { HOST, portOf } from '../support/connections.js';
import { ROOT, temporaryFolder } from '../support/folders.js';
import { dialWebSocket, listening } from '../websocket/support.js';
import { findProgram, freezeTimers, servePage, useChromium } from './support.js';

const { open } = useChromium();

/** The settings that the manual gives. */
const LOCATION = /```nginx\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/browser.md'), 'utf8'))[1];

async function startNginx(upstream: number, main = '') {
  const probe = await listening(http.createServer());
  const port = portOf(probe);
  await once(probe.close(), 'close');
  const folder = temporaryFolder();
  const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${folder};`);
  const location = LOCATION.replace('/sockety', '/').replace('127.0.0.1:8080', `${HOST}:${upstream}`);
  const configure = (version: number) =>
    writeFileSync(
      join(folder, 'nginx.conf'),
      `daemon off; pid nginx.pid; ${main} events {}
      http { access_log off; proxy_max_temp_file_size 0; ${paths.join(' ')}
        server { listen ${HOST}:${port}; ${location} location = /version { return 200 "${version}"; } } }`,
    );
  const serves = (version: number) =>
    until(async () => {
      const answer = fetch(`http://${HOST}:${port}/version`).then((response) => response.text());
      return (await answer.catch(() => '')) === String(version);
    });
  configure(1);
  const nginx = spawn(findProgram('nginx'), ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], { stdio: 'inherit' });
  const exited = once(nginx, 'exit');
  onTestFinished(async () => {
    nginx.kill();
    await exited;
  });
  await serves(1);
  const reload = () => {
    configure(2);
    nginx.kill('SIGHUP');
    return serves(2);
  };
  return { url: `ws://${HOST}:${port}/s`, home: `http://${HOST}:${port}/`, reload };
}

test('idle connections outlast a reload and the default timeout of nginx, even from a tab with no timers', async () => {
  const { server, front, port } = await servePage({});
  const plain = new WebSocketServer({ noServer: true });
  front.on('upgrade', (request, socket, head) => {
    if (request.url === '/silent') plain.handleUpgrade(request, socket, head, () => {});
  });
  const { url, home, reload } = await startNginx(port);
  const connection = dialWebSocket(url);
  const value = randomBytes(20_000_000);
  expect(value.equals(await connection.call('echo', value))).toBe(true);
  const page = await open(home, freezeTimers);
  await page.evaluate(() => {
    globalThis.connection = sockety.connectWebSocket('/s');
    return connection.ready();
  });

  // A WebSocket that says nothing shows when the timeout has passed.
  const silent = new WebSocket(`${url}ilent`);
  await once(silent, 'open');
  await reload();
  await once(silent, 'close');
  await sleep(1000);
  expect([await connection.call('echo', 1), await page.evaluate(() => connection.call('echo', 2))]).toEqual([1, 2]);
  expect(server.stats).toMatchObject({ accepted: 2, connections: 2 });
});

test('a pool comes back when a reload cuts its connection', async () => {
  const { server, port } = await servePage({});
  const { url, reload } = await startNginx(port, 'worker_shutdown_timeout 100ms;');
  const pool = createPool(url);
  onTestFinished(() => pool.destroy());
  await pool.ready();
  await Promise.all([once(pool, 'down'), reload()]);
  expect(await pool.call('echo', 'back')).toBe('back');
  expect(server.stats.accepted).toBe(2);
});
