import { writeFileSync } from 'node:fs';
import net from 'node:net';
import { join } from 'node:path';
import { Draft, FileTransfer } from 'sockety';
import { expect, onTestFinished, test } from 'vitest';
import { runCommand } from '../support/command.js';
import { dial, HOST, portOf, serve } from '../support/connections.js';
import { temporaryFolder } from '../support/folders.js';

/** What a real client writes. */
async function capture() {
  const { port } = await serve((message) => message.accept());
  const chunks: Buffer[] = [];
  const tap = net.createServer((socket) => {
    socket.on('data', (chunk) => chunks.push(chunk));
    socket.pipe(net.connect(port, HOST)).pipe(socket);
  });
  onTestFinished(() => void tap.close());
  await new Promise<void>((resolve) => tap.listen(0, HOST, resolve));
  const client = dial(portOf(tap), { credentials: 'secret' });
  const file = FileTransfer.buffer(Buffer.alloc(100_000, 'z'), 'a\u009b.txt');
  await client.send(Draft.for('greet').data('hi\x1b').files([file])()).response();
  await client.close();
  return Buffer.concat(chunks);
}

test('a capture is printed frame by frame, with one line for a packet however it is read', async () => {
  const path = join(temporaryFolder(), 'capture.bin');
  writeFileSync(path, await capture());
  const { code, stdout } = await runCommand(['decode', path]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^opening +channels=4096 extended=true\nhello .* credentials="hidden"\n/);
  expect(stdout).toMatch(/^message +channel=0 action="greet" id="[\da-f-]{36}" expectsReply=true payload=3 /m);
  expect(stdout).toContain('files=[{"name":"a\\u009b.txt","size":100000}]');
  expect(stdout).toContain('part=payload 3 bytes  68691b  |hi.|');
  expect(stdout).toContain('part=file[0] 100000 bytes  7a7a');
});

test.each([
  [`e3a031${'00'.repeat(16)}e3`, 'No packet begins with the byte 0xe3'],
  [`e3a031${'00'.repeat(16)}3000`, 'The capture ends in the middle of a packet'],
])('the frames before a fault are printed: %s', async (hex, cause) => {
  const { code, stdout, stderr } = await runCommand(['decode'], { input: Buffer.from(hex, 'hex') });
  expect(stdout).toMatch(/^opening .*\nheartbeat\nfastReply .* Reject\n$/);
  expect([code, stderr]).toEqual([1, `sockety: ${cause}\n`]);
});
