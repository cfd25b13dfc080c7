import { promises, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FileTransfer } from 'sockety';
import { expect, onTestFinished, test, vi } from 'vitest';
import { pair } from '../support/connections.js';
import { temporaryFolder } from '../support/folders.js';
import { drafts, inbox } from '../support/traffic.js';

test('a disk with no hard links takes a file, and still overwrites none', async () => {
  const link = vi.spyOn(promises, 'link').mockRejectedValue(Object.assign(new Error('No links'), { code: 'EPERM' }));
  onTestFinished(() => link.mockRestore());
  const folder = join(temporaryFolder(), 'new/folder');
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  const save = async (text: string) => {
    await client.pass(drafts.files({ files: [FileTransfer.buffer(text, 'a.txt')] }));
    return (await next()).files()[0].saveTo(folder);
  };
  const path = await save('first');
  await expect(save('second')).rejects.toMatchObject({ code: 'FILE_EXISTS' });
  expect([readFileSync(path, 'utf8'), readdirSync(folder), link.mock.calls.length]).toEqual(['first', ['a.txt'], 2]);
});
