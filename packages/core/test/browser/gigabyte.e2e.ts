import { closeSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { FileTransfer, MessageHandler } from 'sockety';
import { expect, onTestFinished, test } from 'vitest';
import { temporaryFolder } from '../support/folders.js';
import { servePage, useChromium } from './support.js';

const MiB = 1024 * 1024;
const GiB = 1024 * MiB;
/** The file is mostly holes. At each multiple of this it has a byte that tells where it lies. */
const STRIDE = 999_983;

const { open, browser } = useChromium();

async function checkMarks(chunks: AsyncIterable<Uint8Array>, stride: number) {
  let [size, wrong] = [0, 0];
  for await (const chunk of chunks) {
    for (let at = Math.ceil(size / stride) * stride; at < size + chunk.length; at += stride)
      if (chunk[at - size] !== 1 + ((at / stride) % 255)) wrong++;
    size += chunk.length;
  }
  return { size, wrong };
}

/** Follows the most private memory that any tab has, which is the figure of Chrome's task manager. */
async function watchMemory() {
  const { processInfo } = await (await browser().newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const tabs = processInfo.filter(({ type }) => type === 'renderer');
  let peak = 0;
  const timer = setInterval(() => {
    for (const { id } of tabs) {
      try {
        peak = Math.max(peak, 1024 * Number(/RssAnon:\s+(\d+)/.exec(readFileSync(`/proc/${id}/status`, 'utf8'))[1]));
      } catch {
        // A spare process has ended.
      }
    }
  }, 20);
  onTestFinished(() => clearInterval(timer));
  return () => peak;
}

test('a page uploads and downloads 1 GiB in under 150 MiB', async () => {
  const path = join(temporaryFolder(), 'big.bin');
  const file = openSync(path, 'w');
  for (let at = 0; at < GiB; at += STRIDE) writeSync(file, Uint8Array.of(1 + ((at / STRIDE) % 255)), 0, 1, at);
  writeSync(file, Uint8Array.of(0), 0, 1, GiB - 1);
  closeSync(file);
  const handler = new MessageHandler()
    .action(
      'up',
      async (message) => void message.respond({ data: JSON.stringify(await checkMarks(message.files()[0], STRIDE)) }),
    )
    .action('down', async (message) => void message.respond({ files: [await FileTransfer.fs(path)] }));
  const page = await open((await servePage({ handler })).home);
  await page.setInputFiles('input', path);
  await page.evaluate(
    `globalThis.checkMarks = ${checkMarks}; globalThis.connection = sockety.connectWebSocket('/s'); 0`,
  );
  const peak = await watchMemory();

  const uploaded = await page.evaluate(async () => {
    const files = [sockety.FileTransfer.blob(document.querySelector('input').files[0])];
    return (await connection.send(sockety.Draft.for('up').files(files)()).response()).json();
  });
  const afterUpload = peak();
  const downloaded = await page.evaluate(async (stride) => {
    const [file] = (await connection.send(sockety.Draft.for('down')()).response()).files();
    return globalThis.checkMarks(file, stride);
  }, STRIDE);
  console.log(
    `The tab's peak: ${Math.round(afterUpload / MiB)} MiB by the upload's end, ${Math.round(peak() / MiB)} MiB in all`,
  );
  expect([uploaded, downloaded]).toEqual([
    { size: GiB, wrong: 0 },
    { size: GiB, wrong: 0 },
  ]);
  expect(peak()).toBeGreaterThan(0);
  expect(peak()).toBeLessThan(150 * MiB);
});
