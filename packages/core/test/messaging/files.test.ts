import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { FileTransfer, MessageHandler } from 'sockety';
import { expect, test } from 'vitest';
import { modeOf, pretendPlatform } from '../files/support.js';
import { pair } from '../support/connections.js';
import { temporaryFolder } from '../support/folders.js';
import { startScript } from '../support/processes.js';
import {
  codeOf,
  drafts,
  eventually,
  failureOf,
  inbox,
  KiB,
  MiB,
  noise,
  readAll,
  responseTo,
  stalling,
} from '../support/traffic.js';

async function start() {
  const ends = await pair();
  const next = inbox(ends.accepted);
  const transfer = async (...files: FileTransfer[]) => {
    const request = ends.client.send(drafts.files({ files }));
    const message = await next();
    return { request, message, files: message.files() };
  };
  return { ...ends, transfer, folder: temporaryFolder() };
}

function onDisk(bytes: Buffer | string) {
  const path = join(temporaryFolder(), 'source.bin');
  fs.writeFileSync(path, bytes);
  return path;
}

test.each([0, 5, 3 * MiB])('files of %i bytes from memory, disk and a stream are saved whole', async (size) => {
  const { transfer, folder } = await start();
  const data = noise(size);
  const { files } = await transfer(
    FileTransfer.buffer(data, 'é 한😀.txt'),
    await FileTransfer.fs(onDisk(data)),
    FileTransfer.stream(Readable.from([data]), size, 'a/b.txt'),
  );
  const names = ['é 한😀.txt', 'source.bin', 'a/b.txt'];
  expect(files.map((file) => [file.name, file.size])).toEqual(names.map((name) => [name, size]));
  for (const file of files) expect(await file.saveTo(folder)).toBe(join(folder, file.name));
  for (const name of names) expect(fs.readFileSync(join(folder, name)).equals(data)).toBe(true);
  expect(fs.readdirSync(folder, { recursive: true }).toSorted()).toEqual(['a', ...names].toSorted());
});

test('files can be read one at a time in any order, past every budget', async () => {
  const { transfer } = await start();
  const data = noise(100 * KiB);
  const file = await FileTransfer.fs(onDisk(data));
  const { files } = await transfer(...Array.from({ length: 300 }, () => file));
  for (const each of files.toReversed()) expect((await readAll(each)).equals(data)).toBe(true);
});

test('a file on disk can be a payload, and a response', async () => {
  const data = noise(MiB);
  const file = await FileTransfer.fs(onDisk(data));
  const { client } = await pair((message) => message.respond({ data: file, files: [file] }));
  const response = await responseTo(client.send(drafts.empty()));
  for (const read of [readAll(response.files()[0]), response.dataBuffer()])
    expect((await read).equals(data)).toBe(true);
});

test('a file shows under its name only once it is whole, and a cancelled one leaves nothing', async () => {
  const { transfer, folder } = await start();
  const source = stalling();
  const { request, files } = await transfer(FileTransfer.stream(source, 100, 'a.txt'));
  const saving = files[0].saveTo(folder);
  await eventually(() => expect(fs.readdirSync(folder)).toHaveLength(1));
  expect(fs.readdirSync(folder)).not.toContain('a.txt');
  request.cancel();
  expect([await codeOf(saving), fs.readdirSync(folder), source.destroyed]).toEqual(['CANCELLED', [], true]);
});

test.each([3, 3 * MiB])('saving %i bytes overwrites only when asked', async (size) => {
  const { transfer, folder } = await start();
  const path = join(folder, 'a');
  fs.writeFileSync(path, 'old');
  const data = noise(size);
  const { files } = await transfer(FileTransfer.buffer(data, 'a'), FileTransfer.buffer(data, 'a'));
  expect([await codeOf(files[0].saveTo(folder)), fs.readFileSync(path, 'utf8')]).toEqual(['FILE_EXISTS', 'old']);
  await files[1].saveTo(folder, { overwrite: true });
  expect([fs.readFileSync(path).equals(data), fs.readdirSync(folder)]).toEqual([true, ['a']]);
});

test.each(['600', '400', '640', '755'])('a file of mode %s is never wider for being overwritten', async (mode) => {
  const { transfer, folder } = await start();
  fs.writeFileSync(join(folder, 'a'), 'old');
  fs.chmodSync(join(folder, 'a'), mode);
  fs.symlinkSync('a', join(folder, 'link'));
  const source = stalling('ne');
  const { files } = await transfer(FileTransfer.stream(source, 3, 'a'), FileTransfer.buffer('x', 'link'));
  const saving = files[0].saveTo(folder, { overwrite: true });
  await eventually(() => expect(fs.readdirSync(folder)).toHaveLength(3));
  expect(modeOf(folder, fs.readdirSync(folder).sort()[0])).toBe('600');
  source.push('w');
  source.push(null);
  expect(fs.readFileSync(await saving, 'utf8')).toBe('new');
  await files[1].saveTo(folder, { overwrite: true });
  expect([modeOf(folder, 'a'), modeOf(folder, 'link')]).toEqual([mode, mode]);
});

test('the names that Windows would misread are refused there, and only there', async () => {
  const { transfer, folder } = await start();
  const bad = [
    'CON',
    'a.txt:hidden',
    'a.txt.',
    'b ',
    'nul.tar.gz',
    'x/Com1 .txt',
    'x\\LPT²',
    'aux/y',
    'z./y',
    'CONOUT$',
    'a?',
    'a\tb',
  ];
  const good = ['console', 'com10', 'a.con', './.hidden', 'é😀 x'];
  const save = async (names: string[], into: string) => {
    const { files } = await transfer(...names.map((name) => FileTransfer.buffer('x', name)));
    return Promise.all(
      files.map((file) =>
        file.saveTo(into).then(
          () => 'saved',
          (error) => error.code,
        ),
      ),
    );
  };
  expect(await save(bad, temporaryFolder())).toEqual(bad.map(() => 'saved'));
  pretendPlatform('win32');
  expect([await save(bad, folder), fs.readdirSync(folder)]).toEqual([bad.map(() => 'BAD_FILE_NAME'), []]);
  expect(await save(good, folder)).toEqual(good.map(() => 'saved'));
});

const rewrite = (path: string) => fs.writeFileSync(path, noise(fs.statSync(path).size), { flag: 'r+' });

test.each<[string, (path: string) => void, string]>([
  ['rewritten in place', rewrite, 'SOURCE_FAILED'],
  ['rewritten, with its time put back', (path) => [rewrite(path), fs.utimesSync(path, 1e9, 1e9)], 'SOURCE_FAILED'],
  ['given another mode', (path) => fs.chmodSync(path, 0o600), 'whole'],
  ['deleted', fs.rmSync, 'whole'],
])('a file that is %s while it is sent never arrives mixed', async (_name, change, outcome) => {
  const { transfer } = await start();
  const data = noise(16 * MiB);
  const path = onDisk(data);
  fs.utimesSync(path, 1e9, 1e9);
  const { files } = await transfer(await FileTransfer.fs(path));
  await once(files[0], 'readable');
  change(path);
  expect(
    await readAll(files[0]).then(
      (bytes) => (bytes.equals(data) ? 'whole' : 'mixed'),
      (error) => error.code,
    ),
  ).toBe(outcome);
});

test('a file that is rewritten between two sends arrives whole each time', async () => {
  const { transfer } = await start();
  const path = onDisk(noise(2 * MiB));
  const file = await FileTransfer.fs(path);
  for (let i = 0; i < 2; i++) {
    rewrite(path);
    expect((await readAll((await transfer(file)).files[0])).equals(fs.readFileSync(path))).toBe(true);
  }
});

test('saving follows no link out of the folder', async () => {
  const { transfer, folder } = await start();
  const outside = temporaryFolder();
  fs.symlinkSync(outside, join(folder, 'link'));
  fs.symlinkSync(join(outside, 'target'), join(folder, 'file'));
  const { files } = await transfer(FileTransfer.buffer('x', 'link/a'), FileTransfer.buffer('x', 'file'));
  expect(await codeOf(files[0].saveTo(folder))).toBe('SAVE_FAILED');
  await files[1].saveTo(folder, { overwrite: true });
  expect(fs.readdirSync(outside)).toEqual([]);
});

test('a file that has been read cannot be saved short, nor the reverse', async () => {
  const { transfer, folder } = await start();
  const { files } = await transfer(FileTransfer.buffer('x', 'a'), FileTransfer.buffer('x', 'b'));
  await readAll(files[0]);
  await files[1].saveTo(folder);
  const again = [files[0].saveTo(folder), files[1].saveTo(folder), readAll(files[1])];
  expect(await Promise.all(again.map(codeOf))).toEqual(['MISUSE', 'MISUSE', 'MISUSE']);
});

test.each(['../x', 'a/../../x', '..', '/etc/x', '..\\x', '\\x', 'C:x', 'a\0b', '', 'a/'])(
  'the file name %j is refused by the sender',
  (name) => {
    expect(() => FileTransfer.buffer('x', name)).toThrow(expect.objectContaining({ code: 'BAD_FILE_NAME' }));
  },
);

test('FileTransfer.fs() rejects for what is not a file', async () => {
  const folder = temporaryFolder();
  expect(await failureOf(FileTransfer.fs(join(folder, 'none')))).toMatchObject({ cause: { code: 'ENOENT' } });
  expect((await failureOf(FileTransfer.fs(folder))).message).toMatch(/not a regular file/);
});

const changed = (size: number, change: (path: string) => void) => async () => {
  const path = onDisk(noise(size));
  const file = await FileTransfer.fs(path);
  change(path);
  return file;
};
const streamed = (size: number, source: () => Readable) => async () => FileTransfer.stream(source(), size, 'a');

test.each([
  ['a file is deleted', changed(10, fs.rmSync)],
  ['an empty file is deleted', changed(0, fs.rmSync)],
  ['a file shrinks', changed(3 * MiB, (path) => fs.truncateSync(path, 2 * MiB))],
  ['a file grows', changed(3 * MiB, (path) => fs.appendFileSync(path, 'x'))],
  ['an empty file grows', changed(0, (path) => fs.appendFileSync(path, 'x'))],
  ['a source stream fails', streamed(10, () => stalling().destroy(new Error('disk')))],
  ['a source stream is destroyed', streamed(10, () => stalling().destroy())],
  ['a source stream is short', streamed(10, () => Readable.from(['short']))],
  ['a source stream is long', streamed(5, () => Readable.from(['exact', 'ly not']))],
  ['a source stream should be empty', streamed(0, () => Readable.from(['x']))],
])('if %s, both ends get an error for that message alone', async (_name, make) => {
  const { transfer, folder } = await start();
  const { request, files } = await transfer(await make());
  const outcomes = [files[0].saveTo(folder), request.sent(), request.response()];
  expect(await Promise.all(outcomes.map(codeOf))).toEqual(['SOURCE_FAILED', 'SOURCE_FAILED', 'SOURCE_FAILED']);
  expect(fs.readdirSync(folder)).toEqual([]);
  expect(String(await readAll((await transfer(FileTransfer.buffer('next', 'b'))).files[0]))).toBe('next');
});

test('a source stream can be sent only once', async () => {
  const { transfer } = await start();
  const file = FileTransfer.stream(Readable.from(['once']), 4, 'a');
  expect(String(await readAll((await transfer(file)).files[0]))).toBe('once');
  expect((await failureOf((await transfer(file)).request.sent())).message).toMatch(/only once/);
});

test('a source stream is destroyed if its message never starts', async () => {
  const source = () => new Readable({ read() {} });
  const [cancelled, unanswerable] = [source(), source()];
  const filesOf = (readable: Readable) => ({ files: [FileTransfer.stream(readable, 4, 'a')] });
  const { client } = await pair((message) => message.respond(filesOf(unanswerable)));
  expect(await codeOf(client.pass(drafts.files(filesOf(cancelled)), { signal: AbortSignal.abort() }))).toBe(
    'CANCELLED',
  );
  await client.pass(drafts.files({ files: [] }));
  await client.close();
  expect([cancelled.destroyed, unanswerable.destroyed]).toEqual([true, true]);
});

test('a response that is left unread does not hold close() for the grace period', async () => {
  const { client } = await pair((message) => message.respond({ data: noise(8 * MiB) }), {
    client: { closeTimeout: Number.POSITIVE_INFINITY, unreadTimeout: Number.POSITIVE_INFINITY },
  });
  const response = await client.send(drafts.files({ files: [] })).response();
  await client.close();
  expect(await codeOf(response.dataBuffer())).toBe('DISCARDED');
});

test('a payload that nobody reads does not hold back the files', async () => {
  const folder = temporaryFolder();
  const { client } = await pair(
    new MessageHandler().action('test', (message) =>
      message
        .files()[0]
        .saveTo(folder)
        .then(() => 0),
    ),
  );
  const data = noise(8 * MiB);
  const request = client.send(drafts.files.data(data)({ files: [FileTransfer.buffer(data, 'a')] }));
  expect([await request.response(), fs.statSync(join(folder, 'a')).size]).toEqual([0, data.length]);
});

test('10,000 small files in one message all arrive under a limit of 256 descriptors', async () => {
  const [from, to] = [temporaryFolder(), temporaryFolder()];
  const names = Array.from({ length: 10_000 }, (_, i) => `${i}`);
  for (const name of names) fs.writeFileSync(join(from, name), name);
  const program = `
    import { readdirSync } from 'node:fs';
    import { connect, createServer, Draft, FileTransfer } from 'sockety';
    const { FROM, TO } = process.env;
    const server = createServer().on('connection', (connection) => connection.on('message', async (message) => {
      await Promise.all(message.files().map((file) => file.saveTo(TO)));
      await message.accept();
    }));
    await server.listen(0, '127.0.0.1');
    const files = await Promise.all(readdirSync(FROM).map((name) => FileTransfer.fs(FROM + '/' + name)));
    console.log(await connect(server.address().port, '127.0.0.1').send(Draft.for('a').files(files)()).response());
    await server.close();`;
  const limited = startScript(
    `import { spawnSync } from 'node:child_process';
     const command = 'ulimit -n 256 && exec "$0" --input-type=module --eval "$PROGRAM"';
     spawnSync('sh', ['-c', command, process.execPath], { stdio: 'inherit', timeout: 170_000 });`,
    { env: { ...process.env, FROM: from, TO: to, PROGRAM: program } },
  );
  await limited.exited;
  expect(limited.output).toEqual({ stdout: '0\n', stderr: '' });
  expect(names.filter((name) => fs.readFileSync(join(to, name), 'utf8') !== name)).toEqual([]);
}, 180_000);

test('a payload whose source is declared empty is sent only if it is so', async () => {
  const { client } = await pair(async (message) => void message.respond({ data: await message.dataBuffer() }));
  const path = join(temporaryFolder(), 'log');
  fs.writeFileSync(path, '');
  const file = await FileTransfer.fs(path);
  expect((await responseTo(client.send(drafts.data({ data: file })))).dataSize).toBe(0);

  fs.writeFileSync(path, 'grown');
  const source = stalling('hello');
  for (const data of [file, FileTransfer.stream(source, 0, 'a')]) {
    const error = await failureOf(client.send(drafts.data({ data })).response());
    expect(error).toMatchObject({ code: 'SOURCE_FAILED', maybeHandled: false });
  }
  expect([source.destroyed, client.queuedBytes]).toEqual([true, 0]);
});

test('a source that is declared empty and never ends holds up nothing, and can be cancelled', async () => {
  const { client } = await pair(() => {});
  const source = new Readable({ read() {} });
  const request = client.send(drafts.data({ data: FileTransfer.stream(source, 0, 'a') }));
  await client.pass(drafts.empty());
  request.cancel();
  expect([await codeOf(request.response()), source.destroyed]).toEqual(['CANCELLED', true]);
});

test('a response whose source is declared empty keeps its place, or fails its request', async () => {
  const { client } = await pair(async (message) => {
    message.respond({ data: FileTransfer.stream(Readable.from([await message.dataBuffer()]), 0, 'a') });
    message.accept();
  });
  expect((await responseTo(client.send(drafts.empty()))).dataSize).toBe(0);
  expect(await codeOf(client.send(drafts.data({ data: 'x' })).response())).toBe('SOURCE_FAILED');
});

test('unreadTimeout counts from the end of a slow payload, not from its start', async () => {
  const { client, accepted } = await pair(undefined, { server: { unreadTimeout: 2000 } });
  const next = inbox(accepted);
  const [source, file] = [stalling('a'), noise(MiB)];
  const data = FileTransfer.stream(source, 2, 'payload');
  client.send(drafts.data.files()({ data, files: [FileTransfer.buffer(file, 'a')] }));
  const message = await next();
  const payload = message.dataBuffer();
  await setTimeout(1800);
  source.push('b');
  source.push(null);
  await payload;
  await setTimeout(400);
  expect((await readAll(message.files()[0])).equals(file)).toBe(true);
});
