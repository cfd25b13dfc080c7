import { writeFileSync } from 'node:fs';
import net from 'node:net';
import { join } from 'node:path';
import { Draft, FileTransfer } from 'sockety';
import { expect, onTestFinished, test } from 'vitest';
import { runCommand } from '../support/command.js';
import { dial, HOST, portOf, serve } from '../support/connections.js';
import { temporaryFolder } from '../support/folders.js';
import { hex } from '../support/wire.js';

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
  expect(stdout).toMatch(/^opening +channels=4096 extended=true\nhello .* credentials="hidden" version=2 .*\n/);
  expect(stdout).toMatch(/^message +channel=0 action="greet" id="[\da-f-]{36}" expectsReply=true .*payload=3 /m);
  expect(stdout).toContain('files=[{"name":"a\\u009b.txt","size":100000}]');
  expect(stdout).toContain('part=payload 3 bytes  68691b  |hi.|');
  expect(stdout).toContain('part=file[0] 100000 bytes  7a7a');
});

test('marks and the packets of version 2 are named', async () => {
  const id = '00'.repeat(16);
  const input = hex(`e2 0010 1000 a0  f0 15 01 30750000 a0860100 00000001 0000 02 00000100 01
    f0 09 0f 0200 0100 78 0100 1b  f0 05 00 ffffffff  21 15 41 17 ${id} 01 61 03  e0 03 410102
    52 22 01 88 ${id} ${id}  f0 07 10 010000000000`);
  const { code, stdout } = await runCommand(['decode'], { input });
  expect(code).toBe(0);
  expect(stdout).toContain('version=2 byteBudget=65536 takesShapes=true\n');
  expect(stdout).toContain('shape     keys=["x","\\u001b"]\ndeadline  remaining=4294967295 (for ever)\n');
  expect(stdout).toMatch(/^message .* marks=\["Last","Shaped","Nested","Whole"\] payload=3$/m);
  expect(stdout).toMatch(/^response .* marks=\["ShapedItems","0x80"\] stream=true\nblocked +head=1\n$/m);
});

test.each([
  [`e3a031${'00'.repeat(16)}e3`, 'No packet begins with the byte 0xe3'],
  [`e3a031${'00'.repeat(16)}3000`, 'The capture ends in the middle of a packet'],
])('the frames before a fault are printed: %s', async (bytes, cause) => {
  const { code, stdout, stderr } = await runCommand(['decode'], { input: hex(bytes) });
  expect(stdout).toMatch(/^opening .*\nheartbeat\nfastReply .* Reject\n$/);
  expect([code, stderr]).toEqual([1, `sockety: ${cause}\n`]);
});
