import { createHash, randomBytes } from 'node:crypto';
import { Readable, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type CallContext,
  type Connection,
  Draft,
  FileTransfer,
  type Message,
  MessageHandler,
  RemoteError,
  Response,
  SocketyError,
} from 'sockety';
import type { Random } from '../random.js';

const KiB = 1024;
const SUM_SIZE = 20;
const WORK_TIME = 10;
const NOISE = randomBytes(4096 * KiB);

interface CallBack {
  readonly bytes: Buffer;
  readonly depth: number;
}

/** Bytes arrived whole, but are not those that were sent. */
export class Corruption extends Error {}

const sumOf = (bytes: Uint8Array): Buffer => createHash('sha1').update(bytes).digest();

/** Bytes that end in their own checksum. Most are short; some pass the early bytes, and a few a window. */
function sealed(random: Random, sizes: number[] = [32, 32, 300, 300, 2048]): Buffer {
  const size = random.between(0, random.chance(0.9) ? KiB : random.pick(sizes) * KiB);
  const offset = random.between(0, NOISE.length - size);
  const bytes = NOISE.subarray(offset, offset + size);
  return Buffer.concat([bytes, sumOf(bytes)]);
}

function verify(bytes: Buffer, expected: Buffer = bytes): Buffer {
  const intact = sumOf(bytes.subarray(0, -SUM_SIZE)).equals(expected.subarray(-SUM_SIZE)) && bytes.equals(expected);
  if (!intact) throw new Corruption(`${bytes.length} bytes do not match their checksum`);
  return bytes;
}

const collect = async (readable: Readable | null): Promise<Buffer> => Buffer.concat((await readable?.toArray()) ?? []);

function* slices(bytes: Buffer, count: number): Generator<Buffer> {
  const size = Math.ceil(bytes.length / count);
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

function expectResponse(reply: Response | number): Response {
  if (reply instanceof Response) return reply;
  throw new Error(`The fast reply ${reply} came in place of a response`);
}

async function callBack({ bytes, depth }: CallBack, context: CallContext): Promise<Buffer> {
  if (depth === 0) return verify(bytes);
  try {
    return await context.message.connection.call('call back', { bytes, depth: depth - 1 }, { parent: context });
  } catch (error) {
    // A connection that drains refuses it, and the first caller has to learn why.
    throw error instanceof SocketyError ? new RemoteError(error.code, error.message) : error;
  }
}

/** Checks all that it receives, and sends it back. */
export function createHandler(onError: (message: Message, error: Error) => void): MessageHandler {
  return new MessageHandler()
    .rpc('call', (bytes: Buffer) => verify(bytes))
    .rpc('work', (bytes: Buffer) => sleep(WORK_TIME, verify(bytes)))
    .rpc('call back', callBack)
    .action('pass', async (message) => void verify(await message.dataBuffer()))
    .action('files', async (message) => {
      for (const file of message.files()) message.respond({ data: verify(await collect(file)) });
      await message.accept();
    })
    .action('stream', (message) => pipeline(message.stream as Readable, message.respond({}, true).stream))
    .error(onError);
}

const passDraft = Draft.for('pass').data();
const filesDraft = Draft.for('files').files();
const streamDraft = Draft.for('stream').stream();

async function echoStream(connection: Connection, random: Random, signal?: AbortSignal): Promise<void> {
  const bytes = sealed(random);
  const request = connection.send(streamDraft(), { signal });
  const [echo] = await Promise.all([
    request.response().then((reply) => collect(expectResponse(reply).stream)),
    pipeline(slices(bytes, random.between(1, 40)), request.stream as Writable),
  ]);
  verify(echo, bytes);
}

/** Each resolves only if every byte that came back was right. */
export const OPERATIONS: Readonly<Record<string, (connection: Connection, random: Random) => Promise<void>>> = {
  'one-way messages': (connection, random) => connection.pass(passDraft({ data: sealed(random) })),

  async calls(connection, random) {
    const bytes = sealed(random);
    verify(await connection.call<Buffer>('call', bytes), bytes);
  },

  async 'calls that call back'(connection, random) {
    // Each level holds its input, so large ones would rightly fail at maxMemory.
    const bytes = sealed(random, [32]);
    verify(await connection.call<Buffer>('call back', { bytes, depth: random.between(1, 3) }), bytes);
  },

  // Only a call with a timeout may be shed.
  async 'bursts past the limits'(connection, random) {
    const calls = random.list(1, random.chance(0.1) ? 300 : 10, async () => {
      const bytes = sealed(random);
      const timeout = random.pick([undefined, 2 * WORK_TIME, 10 * WORK_TIME]);
      try {
        verify(await connection.call<Buffer>('work', bytes, { timeout }), bytes);
      } catch (error) {
        const shed = error instanceof SocketyError && (error.code === 'TIMEOUT' || error.code === 'UNAVAILABLE');
        if (!shed || timeout === undefined) throw error;
      }
    });
    await Promise.all(calls);
  },

  async 'uploads with many responses'(connection, random) {
    const contents = random.list(1, 5, () => sealed(random));
    const files = contents.map((bytes, i) =>
      random.chance(0.5)
        ? FileTransfer.buffer(bytes, `${i}`)
        : FileTransfer.stream(Readable.from(slices(bytes, 3)), bytes.length, `${i}`),
    );
    for await (const reply of connection.send(filesDraft({ files })).responses()) {
      const expected = contents.shift();
      if (expected !== undefined) verify(await expectResponse(reply).dataBuffer(), expected);
    }
  },

  'two-way streams': (connection, random) => echoStream(connection, random),

  async 'streams raced with a cancel'(connection, random) {
    const controller = new AbortController();
    void sleep(random.between(0, 5)).then(() => controller.abort());
    await echoStream(connection, random, controller.signal).catch((error: unknown) => {
      if (!(error instanceof SocketyError && error.code === 'CANCELLED')) throw error;
    });
  },
};
