import { inspect } from 'node:util';
import { Draft, type Message } from 'sockety';
import { expect, test } from 'vitest';
import { pair } from '../support/connections.js';

test('what users log shows what they know it by, and no internals', async () => {
  const messages: Message[] = [];
  const { client } = await pair((message) => message.respond({ data: `${messages.push(message)}` }));
  const request = client.send(Draft.for('greet').data('four')());
  const shown = [await request.response(), messages[0], request, client].map((value) => inspect(value));
  expect(shown[1]).toMatch(new RegExp(`id: ${request.id},\\s+action: 'greet',\\s+dataSize: 4`));
  expect(shown[3]).toContain("state: 'open'");
  expect(shown.join()).not.toContain('session');
});

test('call() says what to use for an action that answers with a stream', async () => {
  const { client } = await pair((message) => message.respond({}, true));
  await expect(client.call('watch')).rejects.toMatchObject({
    code: 'MISUSE',
    message: expect.stringContaining('createClient()'),
  });
  await client.close();
});
