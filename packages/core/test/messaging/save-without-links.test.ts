import fs from 'node:fs';
import { join } from 'node:path';
import { FileTransfer } from 'sockety';
import { expect, onTestFinished, test, vi } from 'vitest';
import { pair } from '../support/connections.js';
import { temporaryFolder } from '../support/folders.js';
import { drafts, inbox } from '../support/traffic.js';

const refusal = (code: string) => Object.assign(new Error(code), { code });

async function withoutLinks(code: string) {
  const link = vi.spyOn(fs.promises, 'link').mockRejectedValue(refusal(code));
  onTestFinished(() => void vi.restoreAllMocks());
  const folder = join(temporaryFolder(), 'new/folder');
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  const save = async (text: string) => {
    await client.pass(drafts.files({ files: [FileTransfer.buffer(text, 'a.txt')] }));
    return (await next()).files()[0].saveTo(folder);
  };
  return { link, folder, save };
}

test.each(['EPERM', 'EISDIR', 'ENOTSUP', 'EINVAL', 'EACCES'])(
  'a disk that refuses hard links with %s takes a file, and still overwrites none',
  async (code) => {
    const { link, folder, save } = await withoutLinks(code);
    const path = await save('first');
    await expect(save('second')).rejects.toMatchObject({ code: 'FILE_EXISTS' });
    expect([fs.readFileSync(path, 'utf8'), fs.readdirSync(folder), link.mock.calls.length]).toEqual([
      'first',
      ['a.txt'],
      2,
    ]);
  },
);

test('on such a disk the name is taken before the rename, and given back if that fails', async () => {
  const { folder, save } = await withoutLinks('EPERM');
  let taken = false;
  vi.spyOn(fs, 'renameSync').mockImplementation((_, path) => {
    taken = fs.existsSync(path);
    throw refusal('EIO');
  });
  await expect(save('first')).rejects.toMatchObject({ code: 'SAVE_FAILED' });
  expect([taken, fs.readdirSync(folder)]).toEqual([true, []]);
});
