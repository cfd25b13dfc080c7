import { once } from 'node:events';
import { MessageHandler } from 'sockety';
import { expect, test } from 'vitest';
import { statusOf, talk } from '../http/support.js';
import { runCommand, startListener } from '../support/command.js';
import { serve } from '../support/connections.js';

const post = (url: string, body = '1') =>
  fetch(url, {
    method: 'POST',
    body,
    headers: { 'content-type': 'application/json', 'x-user': 'ada', 'x-other': 'no' },
  });

test('the options reach the gateway, and a signal lets a request finish', async () => {
  const handler = new MessageHandler()
    .rpc('open/echo', (input, { metadata }) => ({ input, metadata }))
    .rpc('closed', () => 'secret')
    .rpc('slow', async () => {
      gateway.child.kill('SIGTERM');
      await expect
        .poll(() => fetch(`${gateway.address}/healthz`).catch(() => 'closed'), { timeout: 20_000 })
        .toBe('closed');
      return 'done';
    });
  const { port, server } = await serve(handler, { authenticate: ({ credentials }) => credentials === 'secret' });
  const connected = once(server, 'connection');
  const options = ['--allow=open/*', '--allow=slow', '--header=X-User', '--max-body=10', '--token=secret'];
  const gateway = await startListener(['gateway', `:${port}`, '--listen', '0', ...options]);
  await connected;
  const { address } = gateway;
  expect(address).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(await (await post(`${address}/open/echo`)).json()).toEqual({ input: 1, metadata: { 'x-user': 'ada' } });
  expect((await post(`${address}/closed`)).status).toBe(404);
  expect((await post(`${address}/open/echo`, '"far too long"')).status).toBe(413);
  expect(await (await post(`${address}/slow`)).json()).toBe('done');
  expect(await gateway.exited).toBe(0);
});

test('--stall cuts a body that pauses', async () => {
  const { port } = await serve(new MessageHandler());
  const { address } = await startListener(['gateway', `:${port}`, '--listen=0', '--allow=*', '--stall=50ms']);
  const head = 'POST /any HTTP/1.1\r\nHost: a\r\nContent-Type: application/json\r\nContent-Length: 9\r\n\r\n';
  expect(statusOf(await talk(Number(new URL(address).port), head).closed)).toBe(408);
});

test('nothing is exposed without --allow, and a port in use is an error', async () => {
  const { port } = await serve();
  const args = ['gateway', `:${port}`, '--listen', `:${port}`];
  expect(await runCommand(args)).toMatchObject({ code: 2, stderr: expect.stringContaining('--allow') });
  expect(await runCommand([...args, '--allow=*'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('EADDRINUSE'),
  });
});

test('Node does not cut a long upload, and still limits the headers', async () => {
  const spy = `import { subscribe } from 'node:diagnostics_channel';
    subscribe('http.server.request.start', ({ server }) => console.log(server.requestTimeout + ' ' + server.headersTimeout));`;
  const env = { ...process.env, NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(spy)}` };
  const { port } = await serve(new MessageHandler());
  const gateway = await startListener(['gateway', `${port}`, '--listen', '0', '--allow', '*'], { env });
  await fetch(`${gateway.address}/healthz`);
  expect(await gateway.nextLine()).toBe('0 60000');
});
