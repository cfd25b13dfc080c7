import { Draft, FileTransfer, type Message, ResponseDraft, SocketyError } from 'sockety';
import { expect, test, vi } from 'vitest';
import { pair } from '../support/connections.js';
import { drafts, inbox, readAll } from '../support/traffic.js';

test('each builder sends its payload, and leaves the draft that it came from unchanged', async () => {
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  const base = Draft.for('é한😀');
  const hex = { encode: (text: string) => Buffer.from(text, 'hex'), decode: (bytes: Buffer) => bytes.toString('hex') };

  await client.pass(base.data()({ data: 'é한😀' }));
  await client.pass(base.data()({ data: new Uint8Array([9, 1, 2, 9]).subarray(1, 3) }));
  await client.pass(base.msgpack()({ data: { a: [1] } }));
  await client.pass(base.json()({ data: { b: null } }));
  await client.pass(base.codec(hex)({ data: 'c0ffee' }));
  await client.pass(base());

  expect(String(await (await next()).dataBuffer())).toBe('é한😀');
  expect([...(await (await next()).dataBuffer())]).toEqual([1, 2]);
  expect(await (await next()).msgpack()).toEqual({ a: [1] });
  expect(await (await next()).json()).toEqual({ b: null });
  expect(await (await next()).decode(hex)).toBe('c0ffee');
  const bare = await next();
  expect([bare.action, bare.dataSize, bare.stream, bare.files()]).toEqual(['é한😀', 0, null, []]);
  expect(bare.connection).toBe(accepted);
});

test('a fixed part is encoded once, and an outgoing message can be sent many times', async () => {
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  const encode = vi.fn((text: string) => Buffer.from(text));
  const draft = Draft.for('fixed')
    .codec({ encode }, 'once')
    .files([FileTransfer.buffer('file', 'a.txt')]);
  const outgoing = draft();

  const ids = new Set();
  for (const each of [outgoing, outgoing, draft()]) {
    await client.pass(each);
    const message = await next();
    ids.add(String(message.id));
    expect(`${await message.dataBuffer()} ${await readAll(message.files()[0])}`).toBe('once file');
  }
  expect([encode.mock.calls.length, ids.size]).toEqual([1, 3]);
});

test('a fixed value survives the encoding of many others', async () => {
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  const fixed = Draft.for('fixed').msgpack({ keep: 'me' });
  for (let i = 0; i < 1000; i++) drafts.value({ data: 'x'.repeat(i) });
  await client.pass(fixed());
  expect(await (await next()).msgpack()).toEqual({ keep: 'me' });
});

test.each([0, 255, 256, 65_535])('an action of %i bytes arrives', async (size) => {
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  await client.pass(Draft.for('a'.repeat(size))());
  expect((await next()).action).toBe('a'.repeat(size));
});

test('an id prints and serialises as a UUID, the same at both ends', async () => {
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  const request = client.send(drafts.empty());
  const { id } = await next();
  expect(`${id}`).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  expect(JSON.stringify(id)).toBe(`"${request.id}"`);
});

const wrong = (value: unknown) => value as never;

test.each<[string, RegExp, (message: Message) => unknown]>([
  ['send a draft uncalled', /has to be called/, (m) => m.connection.send(wrong(drafts.empty))],
  ['pass a draft uncalled', /has to be called/, (m) => m.connection.pass(wrong(drafts.empty))],
  ['respond with a draft uncalled', /has to be called/, (m) => m.respond(wrong(new ResponseDraft()))],
  ['send a plain object', /with a draft/, (m) => m.connection.send(wrong({ action: 'a' }))],
  ['send a response', /Draft\.for/, (m) => m.connection.send(wrong(new ResponseDraft()()))],
  ['respond with a message', /ResponseDraft/, (m) => m.respond(wrong(drafts.empty()))],
  ['respond with a bare value', /\{ data, files \}/, (m) => m.respond(wrong({ name: 'a' }))],
  ['pass a stream', /use send\(\)/, (m) => m.connection.pass(wrong(drafts.stream()))],
  ['leave out data', /needs data/, () => drafts.data(wrong(undefined))],
  ['leave out files', /needs files/, () => drafts.files(wrong({}))],
  ['give data to a draft without', /takes no data/, () => Reflect.apply(drafts.empty, null, [{ data: 'a' }])],
  ['give an object as bytes', /\.msgpack\(\)/, () => drafts.data({ data: wrong({}) })],
  ['give a promise as a file', /awaited/, () => drafts.files({ files: [wrong(Promise.resolve())] })],
  ['use a number as an action', /string/, () => Draft.for(wrong(1))],
  ['use an action that is too long', /65535/, () => Draft.for('a'.repeat(65_536))],
  ['reply with 4096', /0 to 4095/, (m) => m.fastReply(4096)],
  ['reply with -1', /0 to 4095/, (m) => m.fastReply(-1)],
  ['reply with 1.5', /whole number/, (m) => m.fastReply(1.5)],
  ['give text as a timeout', /milliseconds/, (m) => m.connection.send(drafts.empty(), { timeout: wrong('5') })],
  ['give a controller as a signal', /AbortSignal/, (m) => m.connection.send(drafts.empty(), { signal: wrong({}) })],
  ['give a number as metadata', /strings/, (m) => m.connection.send(drafts.empty(), { metadata: { a: wrong(1) } })],
])('misuse: to %s says what to do, and harms nothing', async (_name, advice, misuse) => {
  const { client, accepted } = await pair();
  const next = inbox(accepted);
  const request = client.send(drafts.empty());
  const message = await next();

  expect(() => misuse(message)).toThrow(SocketyError);
  expect(() => misuse(message)).toThrow(
    expect.objectContaining({ code: 'MISUSE', message: expect.stringMatching(advice) }),
  );
  await message.accept();
  expect(await request.response()).toBe(0);
});
