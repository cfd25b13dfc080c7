import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { performance } from 'node:perf_hooks';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Source, SourceFile } from './driver.js';

export const KiB = 1024;
export const MiB = 1024 * KiB;

export interface Order {
  id: number;
  price: number;
  quantity: number;
  customer: string;
  [field: string]: unknown;
}

export interface Receipt {
  id: number;
  ok: boolean;
  total: number;
  customer: string;
}

export function createOrder(id: number, details: object = { sku: 'SKU-20394', tags: ['gift', 'eu'] }): Order {
  return { id, price: 19.5, quantity: 3, customer: 'customer@example.com', ...details };
}

/** What every server does with an order. */
export function checkout(order: Order): Receipt {
  return { id: order.id, ok: true, total: order.price * order.quantity, customer: order.customer };
}

export function isReceiptFor(receipt: Receipt, order: Order): boolean {
  return receipt.id === order.id && receipt.total === order.price * order.quantity;
}

export const COMPUTE_MS = 5;
const HOLD_MS = 20;

/** Blocks by the clock, so that a server's capacity is the same on every machine. */
export function compute(): number {
  const until = performance.now() + COMPUTE_MS;
  while (performance.now() < until);
  return 0;
}

/** A timeout for a library that has none: the caller stops waiting, and the server is not told. */
export function answersWithin(timeout: number, answer: Promise<unknown>): Promise<boolean> {
  return Promise.race([
    answer.then(
      () => true,
      () => false,
    ),
    sleep(timeout, false),
  ]);
}

/** Keeps the data as a handler does that waits for a database, and gives its size. */
export async function hold(data: Buffer): Promise<number> {
  await sleep(HOLD_MS);
  return data.length;
}

/** Filled, so that its pages count as resident. */
export function freshBytes(size: number): Buffer {
  return Buffer.alloc(size, 1);
}

/** Random ASCII, because autocannon reads every answer as text. */
export function createPayload(size: number): Buffer {
  return Buffer.alloc(size, randomBytes(48 * KiB).toString('base64'));
}

/** Writes `count` items, waiting whenever the sink is full. */
export async function pump(sink: Writable, count: number, next: () => unknown): Promise<void> {
  for (let written = 0; written < count; written++) {
    if (!sink.write(next())) await once(sink, 'drain');
  }
}

export function repeatedChunks(chunkSize: number, count: number): Source {
  const chunk = createPayload(chunkSize);
  return { size: chunkSize * count, writeTo: (sink) => pump(sink, count, () => chunk) };
}

export function memoryFile(name: string, size: number): SourceFile {
  const content = createPayload(size);
  return { name, size, content, writeTo: (sink) => pump(sink, 1, () => content) };
}

/** Knowing the size saves the read that would only find the end. */
export function readFromDisk(path: string, size: number): Readable {
  return createReadStream(path, { highWaterMark: 256 * KiB, end: size - 1 });
}

export async function diskFile(path: string, name: string, size: number): Promise<SourceFile> {
  await writeFile(path, createPayload(size));
  const writeTo = async (sink: Writable): Promise<void> => {
    const file = readFromDisk(path, size);
    file.pipe(sink, { end: false });
    await once(file, 'end');
  };
  return { name, size, content: path, writeTo };
}

/** The sink of every streamed scenario: it counts the bytes and drops them. */
export function countBytes(readable: Readable): Promise<number> {
  return new Promise((resolve, reject) => {
    let size = 0;
    readable.on('data', (chunk: Buffer) => {
      size += chunk.length;
    });
    readable.on('end', () => resolve(size)).on('error', reject);
  });
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Writes the source, ends the sink, and resolves with the server's answer. */
export async function transfer<Answer>(source: Source, sink: Writable, answer: Promise<Answer>): Promise<Answer> {
  const [result] = await Promise.all([answer, source.writeTo(sink).then(() => void sink.end())]);
  return result;
}

/** For a library with no notion of files: one transfer for each, all at once. */
export function eachFile<Connection>(
  send: (connection: Connection, file: SourceFile) => Promise<number>,
): (connection: Connection, files: SourceFile[]) => Promise<number> {
  return (connection, files) => Promise.all(files.map((file) => send(connection, file))).then(sum);
}
