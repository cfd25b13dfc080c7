import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useChromium } from '../../core/test/browser/support.js';
import { startClient, startServer } from './support.js';

const { open } = useChromium();

test('the page shares the room and its files with a terminal, and shows what others write as text', async () => {
  const server = await startServer();
  const home = /http\S+/.exec(await server.nextLine())[0];
  const bob = await startClient(server.port, 'bob');
  const page = await open(home);
  const shows = (text: string) => page.locator('#log').getByText(text).waitFor();
  await shows('You joined as guest. Also here: bob');
  await page.getByLabel('Your name').fill('alice');
  await page.keyboard.press('Enter');
  await bob.sees('guest is now alice');
  await page.getByLabel('Message').fill('Hello from the browser, @bob');
  await page.keyboard.press('Enter');
  await bob.sees('alice> Hello from the browser, @bob');

  const markup = '<b>bold?</b> <img src=x onerror=alert(1)>';
  bob.types(`Hello from a terminal, @alice\n${markup}\n`);
  await shows(markup);
  expect(await page.locator('#log b, #log img').count()).toBe(0);
  expect(await page.locator('.me').textContent()).toBe('@alice');

  const buffer = randomBytes(3_000_000);
  await page.setInputFiles('#file', { name: 'holiday.jpg', mimeType: 'image/jpeg', buffer });
  await bob.sees('To save it: ');
  bob.types(`${/\/get \w+/.exec(bob.output.stdout)[0]}\n`);
  await bob.sees('Saved ');
  expect(readFileSync(join(bob.cwd, 'chat-downloads/holiday.jpg')).equals(buffer)).toBe(true);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByText('Save', { exact: true }).click(),
  ]);
  expect(readFileSync(await download.path()).equals(buffer)).toBe(true);
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });

  await page.close();
  await bob.sees('alice left');
});
