import { randomBytes } from 'node:crypto';
import { Readable } from 'node:stream';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { type Connection, Draft, type Message, type Request, type Response, type SocketyError } from 'sockety';
import { expect, vi } from 'vitest';

export const KiB = 1024;
export const MiB = 1024 * KiB;

/** Drafts for tests that do not care about the action. */
export const drafts = {
  empty: Draft.for('test'),
  data: Draft.for('test').data(),
  value: Draft.for('test').msgpack(),
  files: Draft.for('test').files(),
  stream: Draft.for('test').stream(),
};

/** Random bytes with an odd period, so that a slice out of place shows. */
export const noise = (size: number) => Buffer.alloc(size, randomBytes(4099));

/** A source that never ends. `produced` counts what was taken from it. */
export function endless() {
  const chunk = noise(64 * KiB);
  const source = Object.assign(new Readable(), { produced: 0 });
  source._read = () => {
    source.produced += chunk.length;
    source.push(chunk);
  };
  return source;
}

/** A source that gives these bytes and then waits. */
export function stalling(first: Buffer | string = 'start') {
  const source = new Readable({ read() {} });
  source.push(first);
  return source;
}

export const readAll = async (source: Readable | null) => Buffer.concat(await (source as Readable).toArray());

/** Listens for messages. Each call of the result gives the next one. */
export function inbox(connection: Connection) {
  const arrived: Message[] = [];
  const waiting: ((message: Message) => void)[] = [];
  connection.on('message', (message) => void (waiting.shift() ?? ((first) => arrived.push(first)))(message));
  return async () => arrived.shift() ?? new Promise<Message>((resolve) => waiting.push(resolve));
}

/** The first reply, which must not be a fast reply. */
export async function responseTo(request: Request) {
  const reply = await request.response();
  expect(reply).not.toBeTypeOf('number');
  return reply as Response;
}

/** What a promise rejects with. */
export const failureOf = (promise: Promise<unknown>) =>
  promise.then(
    () => expect.unreachable('It should have failed'),
    (error: SocketyError) => error,
  );

export const codeOf = async (promise: Promise<unknown>) => (await failureOf(promise)).code;

/** Resolves with the signal's reason. */
export const aborted = (signal: AbortSignal) =>
  new Promise<SocketyError>((resolve) => {
    if (signal.aborted) resolve(signal.reason);
    else signal.addEventListener('abort', () => resolve(signal.reason));
  });

/** Unlike `events.once`, it does not reject on 'error'. */
export const closed = (connection: Connection) =>
  new Promise<SocketyError | undefined>((resolve) => connection.once('close', resolve));

export const never = () => new Promise<never>(() => {});

export function deferred<Value = void>() {
  let resolve!: (value: Value) => void;
  const promise = new Promise<Value>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

export const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 15_000, interval: 5 });

/** Waits until a counter has stopped growing, and gives its value. */
export async function plateau(read: () => number) {
  for (let last = -1; last !== read(); await setTimeout(100)) last = read();
  return read();
}

/** The bytes of heap and buffers that are still reachable. */
export async function liveBytes() {
  for (let i = 0; i < 3; i++) {
    await setImmediate();
    (globalThis.gc as () => void)();
  }
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}
